#pragma once

#include <sys/types.h>

#include <map>
#include <string>
#include <vector>

#include "store/disk.h"
#include "tests/store/dice.h"

namespace tablesalt::testing {

// What a power cut spares of the changes that are not synced.
enum class Spared {
  nothing,
  names,        // every change to a folder, and none to a file
  newest_name,  // the last change to a folder without those before it, and every change to a file
  anything,     // a random choice of names, with files truncated, torn and garbled
};

// Files and folders by their relative paths. A folder has no content.
using Image = std::map<std::string, std::optional<std::string>>;

void write_image(const Image& image, const Path& into);

// Tracks what is durable under a folder, promising only what POSIX does: a sync covers one file's
// content or one folder's names. It looks at the real files, so it also knows LMDB's, which are
// written around the Disk. For one thread at a time.
class PageCache {
 public:
  // The folder itself is durable, and empty.
  explicit PageCache(Path root);

  // Notes the present names. Call it between any two changes.
  void look();

  bool is_dirty(const File& file);
  void sync(const File& file);

  // What the disk may hold if the power fails now.
  Image image(Spared spared, Dice& dice) const;

 private:
  struct Node;
  struct Binding {
    const Node* node;  // or null, while the name does not exist
    size_t look;       // at which it was first seen
  };
  struct Node {
    File file;  // kept open, so that its inode's number is not used again
    bool is_folder;
    std::string durable;
    std::map<std::string, std::vector<Binding>> names;  // the durable one, then each since

    std::string content() const { return file.read(0, file.size()); }
  };

  Node& look_at(const Path& path);
  Node* node_of(const File& file);
  void add_to(Image& image, const Path& path, const Node& node, Spared spared, Dice& dice) const;

  Path root_;
  std::map<ino_t, Node> nodes_;
  const Node* top_ = nullptr;
  size_t looks_ = 0;
  size_t newest_change_ = 0;
};

}  // namespace tablesalt::testing
