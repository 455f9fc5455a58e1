#include "tests/store/page_cache.h"

#include <fcntl.h>
#include <sys/stat.h>

#include <algorithm>

#include "tests/support/files.h"

namespace tablesalt::testing {
namespace {

struct stat status_of(const File& file) {
  struct stat status{};
  fstat(file.descriptor(), &status);
  return status;
}

// Each stretch of changed bytes is old, new or noise, and the file may end anywhere among them.
std::string torn(std::string before, std::string after, Dice& dice) {
  const size_t least = std::min(before.size(), after.size());
  const size_t most = std::max(before.size(), after.size());
  size_t at = std::ranges::mismatch(before, after).in1 - before.begin();
  const size_t extra = dice.below(most - least + 1);
  const size_t size = dice.one_in(2) ? after.size() : least + (extra >> dice.below(12));
  before.resize(size);
  after.resize(size);
  for (size_t length = 8; at < size; at += length) {
    length = std::min(length + dice.below(2 * length), size - at);
    if (dice.one_in(4)) {
      after.replace(at, length, before, at, length);
    } else if (dice.one_in(4)) {
      for (size_t i = at; i < at + std::min<size_t>(length, 512); ++i) {
        after[i] = i >= least || after[i] != before[i] ? static_cast<char>(dice.bits()) : after[i];
      }
    }
  }
  return after;
}

}  // namespace

PageCache::PageCache(Path root) : root_(std::move(root)) { look(); }

void PageCache::look() {
  ++looks_;
  top_ = &look_at(root_);
}

PageCache::Node& PageCache::look_at(const Path& path) {
  File file(path, O_RDONLY);
  const struct stat status = status_of(file);
  Node& node = nodes_.try_emplace(status.st_ino, Node{std::move(file), S_ISDIR(status.st_mode)})
                   .first->second;
  if (!node.is_folder) {
    return node;
  }
  std::map<std::string, const Node*> present;
  for (const Path& entry : list_folder(path)) {
    present[entry.filename()] = &look_at(entry);
    node.names.try_emplace(entry.filename(), 1, Binding{});
  }
  for (auto& [name, bindings] : node.names) {
    if (present[name] != bindings.back().node) {
      bindings.push_back({present[name], looks_});
      newest_change_ = looks_;
    }
  }
  return node;
}

PageCache::Node* PageCache::node_of(const File& file) {
  const struct stat status = status_of(file);
  const auto found = nodes_.find(status.st_ino);
  const bool ours = found != nodes_.end() && status_of(top_->file).st_dev == status.st_dev;
  return ours ? &found->second : nullptr;
}

bool PageCache::is_dirty(const File& file) {
  const Node* const node = node_of(file);
  if (node == nullptr || !node->is_folder) {
    return node != nullptr && node->durable != node->content();
  }
  return std::ranges::any_of(node->names, [](const auto& name) { return name.second.size() > 1; });
}

void PageCache::sync(const File& file) {
  if (Node* const node = node_of(file)) {
    node->durable = node->is_folder ? "" : node->content();
    for (auto& [name, bindings] : node->names) {
      bindings.erase(bindings.begin(), bindings.end() - 1);
    }
  }
}

Image PageCache::image(Spared spared, Dice& dice) const {
  Image made;
  add_to(made, ".", *top_, spared, dice);
  return made;
}

void PageCache::add_to(Image& image, const Path& path, const Node& node, Spared spared,
                       Dice& dice) const {
  if (!node.is_folder) {
    image[path] = spared == Spared::anything      ? torn(node.durable, node.content(), dice)
                  : spared == Spared::newest_name ? node.content()
                                                  : node.durable;
    return;
  }
  image[path] = std::nullopt;
  for (const auto& [name, bindings] : node.names) {
    const bool newest = spared == Spared::names ||
                        (spared == Spared::newest_name && bindings.back().look == newest_change_);
    const Binding& kept = spared == Spared::anything ? bindings[dice.below(bindings.size())]
                          : newest                   ? bindings.back()
                                                     : bindings.front();
    if (kept.node != nullptr) {
      add_to(image, path / name, *kept.node, spared, dice);
    }
  }
}

void write_image(const Image& image, const Path& into) {
  for (const auto& [path, content] : image) {
    if (content) {
      write_file(into / path, *content);
    } else {
      make_folder(into / path);
    }
  }
}

}  // namespace tablesalt::testing
