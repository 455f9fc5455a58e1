#include "bench/server/tablesalt.h"

#include <algorithm>

#include "bench/require.h"
#include "bench/server/replies.h"
#include "tests/support/files.h"

namespace tablesalt::bench {
namespace {

std::vector<Tablet> tablets_of(const Server& server) {
  return read_tablesalt_tablets(server.get("/v1/tablets"));
}

}  // namespace

Tablesalt::Tablesalt(const Options& options, Access access, testing::Environment settings)
    : TablesaltApi(options.scratch, access.tls),
      binary_(options.binary),
      settings_(std::move(settings)),
      admin_token_(access.tokens ? "the-benchmark's-admin-token" : "") {
  if (access.tls) {
    flags_ = certificate()->serve_flags();
  }
  start();
}

http::Client Tablesalt::client() const {
  http::Client client = Server::client();
  client.set_token(admin_token_);
  return client;
}

void Tablesalt::start() {
  testing::Environment environment = settings_;
  if (!admin_token_.empty()) {
    environment["TABLESALT_ADMIN_TOKEN"] = admin_token_;
  }
  process_ = std::make_unique<testing::ServerProcess>(data(), flags_, environment, binary_);
}

void Tablesalt::stop() {
  int status = process_->stop();
  require(status == 0, "tablesalt stopped with status {}:\n{}", status, process_->output());
}

void Tablesalt::compact() {
  require_status(client().post("/v1/admin/compact"), 200, "/v1/admin/compact");
}

void Tablesalt::import(const std::vector<std::string>& arguments) const {
  std::vector<std::string> argv = {binary_, "import", "--url", url()};
  argv.insert(argv.end(), arguments.begin(), arguments.end());
  testing::run_program(argv);
}

void Tablesalt::restore(std::string_view backup) {
  stop();
  std::filesystem::remove_all(data());
  testing::unpack_backup(backup, data());
  start();
}

size_t Tablesalt::count_events() const {
  size_t events = 0;
  http::Client reader = client();
  read_pages(reader, "/v1/events?format=ndjson&limit=100000",
             [&](std::string_view page) { events += std::ranges::count(page, '\n'); });
  return events;
}

size_t Tablesalt::runs() const {
  size_t sum = 0;
  for (const Tablet& tablet : tablets_of(*this)) {
    sum += tablet.runs;
  }
  return sum;
}

size_t Tablesalt::tablets() const { return tablets_of(*this).size(); }

double Tablesalt::busiest_tablet_share() const {
  size_t most = 0;
  size_t sum = 0;
  for (const Tablet& tablet : tablets_of(*this)) {
    most = std::max(most, tablet.events_written);
    sum += tablet.events_written;
  }
  return static_cast<double>(most) / static_cast<double>(sum);
}

}  // namespace tablesalt::bench
