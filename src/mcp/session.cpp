#include "session.hpp"

#include <random>
#include <utility>

#include "hashline/text/format.hpp"
#include "hashline/workspace/known_clients.hpp"

namespace hashline::mcp {
namespace {

std::string random_id() {
  std::random_device source;
  return formatted("{:016x}", std::uniform_int_distribution<std::uint64_t>()(source));
}

/// Empty for what is neither a string nor a whole number.
std::string text_of(const Json& value) {
  if (value.is_string()) return value.get<std::string>();
  return value.is_number_integer() ? value.dump() : "";
}

void add_metadata(const Json& meta, Claims& claims) {
  for (const KnownClient& client : known_clients()) {
    const Json& metadata = member(meta, client.metadata_key);
    if (client.metadata_key.empty() || !metadata.is_object()) continue;
    if (claims.client.empty()) claims.client = client.name;
    claims.session = text_of(member(metadata, "session_id"));
    claims.thread = text_of(member(metadata, "thread_id"));
    claims.turn = text_of(member(metadata, "turn_id"));
    claims.model = text_of(member(metadata, "model"));
  }
}

}  // namespace

Session::Session(ServerOptions options)
    : page_size(options.page_size),
      worktrees(options),
      agent_(std::move(options.agent)),
      own_id_(random_id()) {
  identify_caller({});
}

void Session::identify_caller(const Json& meta) {
  Claims claims{.agent = agent_, .client = client_name};
  add_metadata(meta, claims);
  Identity caller = identify(claims);
  const bool is_own = caller.origin.session.empty();
  if (is_own) caller.origin.session = own_id_;

  if (caller.origin.session != current_id_) {
    if (!edits.empty()) edits_of_others_[current_id_] = std::exchange(edits, {});
    current_id_ = caller.origin.session;
    if (auto earlier = edits_of_others_.extract(current_id_)) edits = std::move(earlier.mapped());
  }
  // No other process can go on with the server's own session.
  worktrees.act_for(std::move(caller),
                    is_own ? SeenStore::Kept::in_process : SeenStore::Kept::on_disk);
}

}  // namespace hashline::mcp
