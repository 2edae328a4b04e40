#include "hashline/edit/apply.hpp"

#include <algorithm>

#include "hashline/edit/write_edit.hpp"
#include "hashline/text/strings.hpp"
#include "hashline/workspace/git_state.hpp"

namespace hashline {
namespace {

std::string message_of(const std::vector<Request>& requests) {
  std::vector<std::string> messages;
  for (const Request& request : requests) {
    if (!request.message.empty() && (messages.empty() || messages.back() != request.message)) {
      messages.push_back(request.message);
    }
  }
  return join(messages, "\n\n");
}

}  // namespace

ApplyOptions ApplyOptions::from(const Settings& settings) {
  return {.format = settings.format,
          .syntax = settings.syntax,
          .stage = settings.stage,
          .commit = settings.commit,
          .three_way = settings.three_way};
}

EditResult apply_requests(Workspace& workspace, const std::vector<Request>& requests,
                          const ApplyOptions& options) {
  const WriteOptions write_options{
      .place = options.place,
      .stage = options.stage,
      .commit = options.commit,
      .only_check = options.only_check,
      .message = options.message.empty() ? message_of(requests) : options.message};
  return write_edit(workspace, write_options,
                    [&](LockedWorktree& locked, WriteOptions& /*write_options*/) {
                      const Repository& repository = locked.repository();
                      if (options.stage || options.commit || options.place == Place::index) {
                        PathSet paths;
                        for (const Request& request : requests)
                          paths.insert(confine(repository, request.path).path);
                        locked.git().expect(paths);
                        if (options.commit) locked.git().expect_staged();
                      }
                      return plan_requests(
                          locked, requests,
                          {.source = options.place == Place::index ? locked.git().index_documents()
                                                                   : worktree_documents(locked),
                           .place = options.place,
                           .base = repository.start(),
                           .format = options.format,
                           .syntax = options.syntax,
                           .three_way = options.three_way,
                           .force = options.force});
                    });
}

Request write_request(std::string_view target, std::string content) {
  Header header = parse_header(target);
  Request request{.path = std::move(header.path), .tag = header.tag, .content = std::move(content)};
  if (header.tag && !target.starts_with(kHeaderMark)) request.literal_path = target;
  return request;
}

}  // namespace hashline
