#include <atomic>
#include <csignal>
#include <fstream>
#include <sstream>

#include "tests/support/random.h"
#include "tests/support/test_server.h"

namespace tablesalt::testing {
namespace {

namespace fs = std::filesystem;

// Senders that post until they are stopped or the server is gone. A request has the same number `n`
// for several devices, and so for several tablets.
class Load {
 public:
  static constexpr size_t kSenders = 4;
  static constexpr size_t kDevices = 12;
  using Counts = std::array<size_t, kSenders>;

  Load(const ServerProcess& server, const Counts& first) {
    for (size_t sender = 0; sender < kSenders; ++sender) {
      acknowledged_[sender] = first[sender];
      threads_.emplace_back([this, &server, sender](const std::stop_token& stop) {
        send(server.client(), sender, stop);
      });
    }
  }

  static std::string request(size_t sender, size_t n) {
    std::string events;
    for (size_t device = 0; device < kDevices; ++device) {
      events += numbered_events(fmt::format("{}/{}", sender, device), 1, n,
                                fmt::format(R"(,"text":"{:x<{}}")", n, 1 + sender * 600));
    }
    return events;
  }

  Counts acknowledged() const {
    Counts counts{};
    std::ranges::copy(acknowledged_, counts.begin());
    return counts;
  }

  void await(size_t requests) const {
    const size_t goal = acknowledged_.back() + requests;
    EXPECT_TRUE(eventually([&] { return acknowledged_.back() >= goal; }));
  }

  Counts finish() {
    threads_.clear();
    return acknowledged();
  }

 private:
  void send(http::Client client, size_t sender, const std::stop_token& stop) {
    while (!stop.stop_requested()) {
      try {
        const auto reply = client.post("/v1/events", request(sender, acknowledged_[sender]));
        acknowledged_[sender] += reply.status == 200 ? 1 : 0;
      } catch (const std::runtime_error&) {
        return;
      }
    }
  }

  std::array<std::atomic<size_t>, kSenders> acknowledged_;
  std::vector<std::jthread> threads_;
};

std::vector<std::string> sorted_lines(const std::string& text) {
  std::vector<std::string> lines;
  std::istringstream in(text);
  for (std::string line; std::getline(in, line);) {
    lines.push_back(line);
  }
  std::ranges::sort(lines);
  return lines;
}

// Checks that the server has each sender's first requests, whole, and nothing else.
Load::Counts whole_requests_in(const ServerProcess& server) {
  Load::Counts counts{};
  for (size_t sender = 0; sender < Load::kSenders; ++sender) {
    const auto stored = sorted_lines(
        server.client()
            .get(fmt::format("/v1/events?format=ndjson&time_format=s&prefix={}/", sender))
            .body);
    std::string sent;
    for (; counts[sender] < stored.size() / Load::kDevices; ++counts[sender]) {
      sent += Load::request(sender, counts[sender]);
    }
    EXPECT_TRUE(stored == sorted_lines(sent)) << "a request of sender " << sender << " is torn";
  }
  return counts;
}

class Durability : public ServerTest {
 protected:
  // Memtables are small, so that flushes and compactions go on.
  void start_small() { start({"--memory", "16MiB"}); }

  static std::pair<int, std::string> verify(const fs::path& folder) {
    Process process({built_binary(), "verify", folder});
    const int status = process.wait();
    return {status, process.output()};
  }

  // Leaves one run, with damage in the second half of its rows, and gives its name.
  std::string store_damaged_run() {
    start({"--tablets", "1"});
    Random random;
    std::string events;
    for (size_t n = 0; n < 60'000; ++n) {
      events += numbered_events("d", 1, n, fmt::format(R"(,"noise":{})", random.bits() >> 1));
    }
    write(events);
    stop();
    const fs::path run = fs::directory_iterator(data() / "runs")->path();
    std::fstream file(run, std::ios::in | std::ios::out | std::ios::binary);
    file.seekp(static_cast<std::streamoff>(file_size(run) * 2 / 3)) << "damage";
    return run.filename();
  }
};

TEST_F(Durability, KillUnderLoadLosesNoAcknowledgedEventAndTearsNoRequest) {
  Random random;
  Load::Counts stored{};
  start_small();
  for (int round = 0; round < 5; ++round) {
    Load load(*server_, stored);
    load.await(1 + random.below(80));
    server_->kill();
    const Load::Counts acknowledged = load.finish();
    EXPECT_EQ(verify(data()).first, 0);
    start_small();
    stored = whole_requests_in(*server_);
    for (size_t sender = 0; sender < Load::kSenders; ++sender) {
      EXPECT_THAT(stored[sender] - acknowledged[sender], ::testing::AnyOf(0, 1));
    }
  }
}

TEST_F(Durability, SigtermUnderLoadAnswersEveryWriteThatItStores) {
  start_small();
  Load load(*server_, {});
  load.await(30);
  EXPECT_EQ(server_->stop(), 0);
  const Load::Counts acknowledged = load.finish();
  start_small();
  EXPECT_EQ(whole_requests_in(*server_), acknowledged);
}

TEST_F(Durability, SigtermFinishesAnUploadAndAnExportUnderWay) {
  start();
  write_large_export();
  const std::string event = numbered_events("last", 1);
  RawConnection idle(port());
  RawConnection upload(port());
  upload.send(
      fmt::format("POST /v1/events HTTP/1.1\r\nExpect: 100-continue\r\nContent-Length: {}\r\n\r\n",
                  event.size()));
  upload.read_through("\r\n\r\n");
  RawConnection download(port(), 65536);
  download.send("GET /v1/events HTTP/1.1\r\n\r\n");
  download.read_through("\r\n\r\n");

  ::kill(server_->pid(), SIGTERM);
  EXPECT_EQ(idle.read_to_end(), "");
  upload.send(event);
  EXPECT_THAT(upload.read_to_end(), AllOf(HasSubstr("Connection: close"), HasSubstr(":1}")));
  EXPECT_TRUE(download.read_to_end().ends_with("\"next\":null}\n\r\n0\r\n\r\n"));
  stop();
  start();
  EXPECT_EQ(stored_events(), 20'001);
}

TEST_F(Durability, FolderInUseIsRefusedToASecondServerAndToVerify) {
  start();
  Process second({built_binary(), "serve", "--data", data(), "--listen", "127.0.0.1:0"});
  EXPECT_EQ(second.wait(), 1);
  EXPECT_THAT(second.output(), HasSubstr(data().string()));
  EXPECT_EQ(verify(data()).first, 1);
  write(numbered_events("d", 1));
}

TEST_F(Durability, BackupDuringIngestIsOneSnapshot) {
  start_small();
  Load load(*server_, {});
  load.await(60);
  const Load::Counts before = load.acknowledged();
  const http::Reply backup = get("/v1/admin/backup");
  load.finish();
  ASSERT_EQ(backup.status, 200);

  const TempDir restored;
  unpack_backup(backup.body, restored.path());
  EXPECT_THAT(verify(restored.path()), ::testing::Pair(0, HasSubstr("intact")));
  EXPECT_THAT(whole_requests_in(ServerProcess(restored.path())),
              ::testing::Pointwise(::testing::Ge(), before));
}

TEST_F(Durability, VerifyNamesADamagedRunAndRefusesWhatIsNoStore) {
  const std::string run = store_damaged_run();
  EXPECT_THAT(verify(data()), ::testing::Pair(1, HasSubstr(run)));
  EXPECT_EQ(verify(folder_.path()).first, 1);
  EXPECT_EQ(verify(folder_.path() / "absent").first, 1);
  EXPECT_FALSE(exists(folder_.path() / "absent"));
}

TEST_F(Durability, ReplyThatMeetsDamageNeverLooksComplete) {
  const std::string run = store_damaged_run();
  start();
  const http::Reply early = get("/v1/aggregate");
  EXPECT_EQ(early.status, 500);
  EXPECT_THAT(early.body, AllOf(HasSubstr(run), HasSubstr(R"("code":"damaged")")));
  for (const char* rest : {"1.1\r\n", "1.1\r\nAccept-Encoding: gzip\r\n", "1.0\r\n"}) {
    RawConnection connection(port());
    connection.send(fmt::format("GET /v1/events HTTP/{}\r\n", rest));
    const std::string reply = connection.read_to_end();
    EXPECT_TRUE(reply.starts_with("HTTP/1.1 200")) << reply.substr(0, 300);
    EXPECT_FALSE(reply.ends_with("\r\n0\r\n\r\n"));
    EXPECT_TRUE(connection.was_reset());
  }
}

}  // namespace
}  // namespace tablesalt::testing
