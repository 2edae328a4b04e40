#include "hashline/workspace/identity.hpp"

#include <cstdlib>

#include "hashline/text/format.hpp"
#include "hashline/text/hash.hpp"
#include "hashline/workspace/known_clients.hpp"

namespace hashline {
namespace {

constexpr std::size_t kLongestValue = 200;

/// Empty where it is not set.
std::string_view variable(const char* name) {
  const char* value = name != nullptr ? std::getenv(name) : nullptr;
  return value != nullptr ? value : "";
}

std::string_view either(std::string_view first, std::string_view second) {
  return first.empty() ? second : first;
}

/// A long value ends in a hash of all of it, so that two sessions never become one.
std::string bounded(std::string_view value) {
  if (value.size() <= kLongestValue) return std::string(value);
  const std::string end = formatted("~{:016x}", hash_bytes(value));
  const auto continues_character = [](unsigned char byte) { return (byte & 0xC0U) == 0x80U; };
  std::size_t kept = kLongestValue - end.size();
  while (kept > 0 && continues_character(value[kept])) --kept;
  return std::string(value.substr(0, kept)) + end;
}

bool is_in_environment(const KnownClient& client) {
  return !either(variable(client.marker_variable), variable(client.session_variable)).empty();
}

/// Where the variables of several are set, the agent's name can choose.
const KnownClient& client_in_environment(std::string_view agent) {
  if (is_in_environment(known_client(agent))) return known_client(agent);
  for (const KnownClient& client : known_clients()) {
    if (is_in_environment(client)) return client;
  }
  return known_client({});
}

}  // namespace

Identity identify(const Claims& claims) {
  const std::string_view chosen = claims.agent ? *claims.agent : variable("GIT_HASHLINE_AGENT");
  const KnownClient& client =
      claims.client.empty() ? client_in_environment(chosen) : known_client(claims.client);
  const bool claims_session = !either(claims.session, claims.thread).empty();
  const std::string_view session =
      claims_session ? claims.session : variable(client.session_variable);
  const std::string_view thread = claims_session ? claims.thread : variable(client.thread_variable);

  Identity identity;
  Origin& origin = identity.origin;
  origin.agent =
      bounded(claims.agent ? chosen : either(chosen, either(client.name, claims.client)));
  origin.session = bounded(either(session, thread));
  origin.turn = bounded(claims.turn);
  origin.model = bounded(claims.model);
  origin.via = "hashline";
  if (!session.empty() && thread != session) identity.thread = bounded(thread);
  return identity;
}

}  // namespace hashline
