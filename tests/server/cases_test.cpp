// Runs each case in cases/*.txt against the real binary: with its rows in memory, with a
// compaction after every write, and on the nodes of a cluster in turn. The replies must be the
// same.
//
//   case LateEventDoesNotReplaceLatest --max-body 1KiB     a name, and any flags for the server
//   POST /v1/events
//     {"device":"d","temp":1}                              indented lines are a body
//   200 {"accepted":1,"stamped":1}                         a body may start beside its status
//
// The lines of a JSON reply are joined. <3*ab> stands for ababab and <0d> for that byte. In a
// reply, <any> stands for any text; in a target, <next> for the last cursor given.

#include <fstream>
#include <sstream>

#include "tests/support/local_cluster.h"
#include "tests/support/test_server.h"

namespace tablesalt::testing {
namespace {

using Lines = std::vector<std::string>;

struct Step {
  int line = 0;
  std::string method;
  std::string target;
  Lines body;
  int status = 0;
  Lines reply;
};

struct Case {
  std::string name;
  std::string file;
  Lines flags;
  std::vector<Step> steps;
};

std::vector<Case> cases_in(const std::filesystem::path& file) {
  std::vector<Case> cases;
  std::ifstream in(file);
  int number = 0;
  for (std::string line; std::getline(in, line);) {
    ++number;
    std::istringstream words(line);
    std::string first;
    words >> first;
    if (line.starts_with("  ")) {
      Step& step = cases.back().steps.back();
      (step.status == 0 ? step.body : step.reply).push_back(line.substr(2));
    } else if (first == "case") {
      Case& added = cases.emplace_back(Case{.file = file});
      words >> added.name;
      added.flags.assign(std::istream_iterator<std::string>(words), {});
    } else if (first.size() == 3 && std::isdigit(first[0]) != 0) {
      Step& step = cases.back().steps.back();
      step.status = std::stoi(first);
      if (line != first) {
        step.reply.push_back(line.substr(first.size() + 1));
      }
    } else if (!first.empty() && first != "#") {
      cases.back().steps.push_back({number, first, line.substr(first.size() + 1)});
    }
  }
  return cases;
}

// From the right, so that a repeat may hold a byte.
std::string expanded(std::string text) {
  for (size_t open = text.size(); open-- > 0;) {
    if (text[open] != '<' || text.find('>', open) == std::string::npos) {
      continue;
    }
    const std::string inside = text.substr(open + 1, text.find('>', open) - open - 1);
    const size_t digits = inside.find_first_not_of("0123456789");
    if (inside.size() == 2 && inside.find_first_not_of("0123456789abcdef") == std::string::npos) {
      text.replace(open, 4, 1, static_cast<char>(std::stoi(inside, nullptr, 16)));
    } else if (digits > 0 && digits < inside.size() && inside[digits] == '*') {
      const Lines copies(std::stoi(inside), inside.substr(digits + 1));
      text.replace(open, inside.size() + 2, fmt::to_string(fmt::join(copies, "")));
    }
  }
  return text;
}

bool matches(std::string_view text, std::string_view pattern) {
  constexpr std::string_view kAny = "<any>";
  const size_t any = pattern.find(kAny);
  if (any == std::string_view::npos || !text.starts_with(pattern.substr(0, any))) {
    return text == pattern;
  }
  for (size_t rest = any; rest <= text.size(); ++rest) {
    if (matches(text.substr(rest), pattern.substr(any + kAny.size()))) {
      return true;
    }
  }
  return false;
}

class CaseTest : public ServerTest {
 public:
  explicit CaseTest(Case script) : case_(std::move(script)) {}

  void TestBody() override {
    ASSERT_FALSE(case_.steps.empty());
    for (const bool compacted : {false, true}) {
      SCOPED_TRACE(compacted ? "compacted" : "in memory");
      start(case_.flags);
      for (const Step& step : case_.steps) {
        run(step, server_->client());
        if (compacted && step.method != "GET") {
          ASSERT_EQ(post("/v1/admin/compact").status, 200);
        }
      }
      stop();
      std::filesystem::remove_all(data());
    }
    if (std::ranges::find(case_.steps, "/v1/tablets", &Step::target) == case_.steps.end()) {
      run_on_cluster();  // where that route speaks of one node
    }
  }

 private:
  // The change feed has one order only within a shard, so its cases get two replicas of one.
  void run_on_cluster() {
    SCOPED_TRACE("on a cluster");
    LocalCluster cluster({.shards = case_.file.ends_with("/changes.txt") ? 1U : 2U,
                          .nats_settings = "max_payload: 8MB",
                          .flags = case_.flags});
    cluster.start_first(2);
    for (size_t turn = 0; const Step& step : case_.steps) {
      run(step, cluster.client(turn++ % 2));
    }
    cluster.stop_all();
  }

  void run(const Step& step, http::Client client) {
    std::string target = expanded(step.target);
    if (const size_t at = target.find("<next>"); at != std::string::npos) {
      target.replace(at, 6, cursor_);
    }
    const http::Reply reply =
        client.request(step.method, target, expanded(fmt::to_string(fmt::join(step.body, "\n"))));
    if (const std::string_view next = reply.header("Next-Cursor"); !next.empty()) {
      cursor_ = next;
      EXPECT_TRUE(!reply.body.starts_with("{\"events\":") ||
                  reply.body.ends_with(cursor_ + "\"}\n"));
    } else if (reply.body.starts_with("{\"changes\":")) {
      const size_t end = reply.body.rfind('"');
      const size_t start = reply.body.rfind('"', end - 1) + 1;
      cursor_ = reply.body.substr(start, end - start);
    }
    const char* const joint = reply.header("Content-Type") == "application/json" ? "" : "\n";
    const std::string expected =
        step.reply.empty() ? "" : expanded(fmt::format("{}\n", fmt::join(step.reply, joint)));
    if (reply.status != step.status || !matches(reply.body, expected)) {
      ADD_FAILURE_AT(case_.file.c_str(), step.line)
          << step.method << " " << target << "\n     got " << reply.status << " " << reply.body
          << "expected " << step.status << " " << expected;
    }
  }

  Case case_;
  std::string cursor_;
};

[[maybe_unused]] const bool kRegistered = [] {
  for (const auto& file :
       std::filesystem::directory_iterator(TABLESALT_SOURCE "/tests/server/cases")) {
    const std::string suite = "Cases/" + file.path().stem().string();
    for (const Case& script : cases_in(file.path())) {
      ::testing::RegisterTest(suite.c_str(), script.name.c_str(), nullptr, nullptr,
                              script.file.c_str(), 1, [script] { return new CaseTest(script); });
    }
  }
  return true;
}();

}  // namespace
}  // namespace tablesalt::testing
