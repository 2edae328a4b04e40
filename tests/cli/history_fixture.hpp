#pragma once

#include <filesystem>
#include <map>

#include "hashline/text/format.hpp"
#include "hashline/text/strings.hpp"
#include "support/sandbox.hpp"

namespace hashline::testing {

/// A repository that has committed `a.txt` and `b.txt`, each with thirty numbered lines.
class History : public ::testing::Test {
 protected:
  History() {
    repo.write("a.txt", with({}));
    repo.write("b.txt", with({}));
    repo.commit_all();
  }

  /// The committed text, where agents have changed some lines and the user others.
  static std::string with(const std::vector<int>& by_agent, const std::vector<int>& by_hand = {}) {
    std::string text = numbered_lines(30);
    for (const int line : by_agent) {
      text = replaced(text, formatted("line {}\n", line), formatted("agent {}\n", line));
    }
    for (const int line : by_hand) {
      text = replaced(text, formatted("line {}\n", line), formatted("user {}\n", line));
    }
    return text;
  }

  /// An agent's edit of one line. Returns its ID.
  std::string change(int line, const std::string& name = "a.txt", const Words& options = {}) const {
    return repo.edit(name, line, line, {formatted("agent {}", line)}, options);
  }
  /// One edit of several lines, which may be in several files.
  std::string change_all(const std::map<std::string, std::vector<int>>& lines) const {
    Json requests = Json::array();
    for (const auto& [name, numbers] : lines) {
      Json& request = requests.emplace_back(Json{{"path", repo.view(name).header}});
      for (const int line : numbers) {
        request["patch"].push_back(
            {{"old_range", {line, line}}, {"new_lines", Words{formatted("agent {}", line)}}});
      }
    }
    return repo.apply(requests).at("edit");
  }
  std::string remove(const std::string& name) const {
    const std::string header = repo.view(name, {"--lines=1-1"}).header;
    return repo.apply({{"path", header}, {"delete", true}}).at("edit");
  }

  void by_hand(const std::string& name, std::string_view old_text, std::string_view text) const {
    repo.write(name, replaced(repo.read(name), old_text, text));
  }
  void by_hand(int line, const std::string& name = "a.txt") const {
    by_hand(name, formatted("line {}\n", line), formatted("user {}\n", line));
  }

  Json logged(const std::string& id) const {
    const Json log = repo.json({"log"});
    for (const Json& edit : log.at("edits")) {
      if (edit.at("id") == id) return edit;
    }
    throw std::runtime_error(id + " is not in the log");
  }
  std::string state(const std::string& id) const { return logged(id).at("state"); }
  /// The IDs that `log` gives, oldest first.
  Words listed(Words options = {}) const {
    options.insert(options.begin(), "log");
    const Json log = repo.json(options);
    Words ids;
    for (const Json& edit : log.at("edits")) ids.insert(ids.begin(), edit.at("id"));
    return ids;
  }
  /// The entry of `status` for one file; null if it has none.
  Json status_of(const std::string& name) const {
    const Json status = repo.json({"status"});
    for (const Json& file : status.at("files")) {
      if (file.at("path") == name) return file;
    }
    return {};
  }

  /// The code of a refusal, which must leave HEAD, the index and the working tree as they were.
  std::string refusal(const Words& arguments) const {
    const auto everything = [&] {
      return repo.head() + repo.git({"ls-files", "--stage"}) + repo.git({"diff"}) + repo.status();
    };
    const std::string before = everything();
    const Json answer = repo.json(arguments);
    EXPECT_EQ(everything(), before);
    return answer.value("code", "ok");
  }

  /// The files of ours that hold `text`.
  Words stored_copies(const std::string& text) const {
    Words found;
    for (const auto& entry :
         std::filesystem::recursive_directory_iterator(repo.path(".git/hashline"))) {
      if (entry.is_regular_file() && repo.read(entry.path()).find(text) != std::string::npos) {
        found.push_back(entry.path());
      }
    }
    return found;
  }

  Sandbox repo;
};

}  // namespace hashline::testing
