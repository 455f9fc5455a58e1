#include "store/memtable/arena.h"

#include <sys/mman.h>

namespace tablesalt {

void PagePool::Unmap::operator()(char* page) const { munmap(page, kPageBytes); }

PagePool::Page PagePool::take() {
  if (const std::lock_guard lock(mutex_); !kept_.empty()) {
    Page page = std::move(kept_.back());
    kept_.pop_back();
    return page;
  }
  void* page =
      mmap(nullptr, kPageBytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (page == MAP_FAILED) {
    throw std::bad_alloc();
  }
  madvise(page, kPageBytes, MADV_HUGEPAGE);  // only a hint: rows are written all over the page
  return Page(static_cast<char*>(page));
}

void PagePool::give_back(std::vector<Page> pages) {
  const std::lock_guard lock(mutex_);
  for (; !pages.empty() && kept_.size() < most_kept_; pages.pop_back()) {
    kept_.push_back(std::move(pages.back()));
  }
}

char* Arena::allocate(size_t bytes) {
  bytes = (bytes + 7) & ~size_t{7};
  used_bytes_ += bytes;
  if (bytes > PagePool::kPageBytes / 8) {
    return oversized_.emplace_back().room(bytes);
  }
  if (bytes >= left_) {
    next_ = pages_.emplace_back(pool_->take()).get();
    left_ = PagePool::kPageBytes;
  }
  left_ -= bytes;
  return std::exchange(next_, next_ + bytes);
}

}  // namespace tablesalt
