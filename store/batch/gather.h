#pragma once

#include <memory>
#include <vector>

#include "store/batch/batch.h"

namespace tablesalt {

// Builds one batch from rows of others. It takes only keys as rows are added, and moves the cells
// at the end a column at a time, so that inputs which alternate row by row cost little more than
// inputs which do not.
class Gather {
 public:
  // Starts taking rows of `batch`, from `first_row` on and with none left out, and returns the
  // number by which to take them. Where keys repeat, the cells of the greater `rank` win.
  size_t open(std::shared_ptr<const Batch> batch, size_t first_row, size_t rank);

  // Adds up to `count` of that input's next rows, all of one device, and returns how many: at least
  // one, and more only while there is room. The first may repeat the last key; none may be less.
  size_t take(size_t input, std::string_view device, size_t count);

  bool empty() const { return out_.empty(); }
  bool full() const;
  bool has_room_for(std::string_view device) const;
  KeyView last_key() const { return out_.last_key(); }

  // Returns the batch, and forgets its inputs.
  Batch finish();

 private:
  struct Input {
    std::shared_ptr<const Batch> batch;
    size_t rank;
    size_t next_row;
    std::vector<Move> moves;
    std::vector<size_t> row_weights;  // empty if all weigh alike
  };
  struct Part {
    const Input* input;
    const Column* column;
    Range new_rows;  // from its first cell's to its last's
  };

  static void move_rows(Input& input, size_t count, size_t to);
  size_t weigh(const Input& input, size_t row, size_t count);
  static Column combine(std::span<const Part> parts);

  std::vector<Input> inputs_;
  Batch out_;
  size_t weight_ = 0;
  size_t input_bytes_ = 0;
};

}  // namespace tablesalt
