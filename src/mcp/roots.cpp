#include "roots.hpp"

#include <filesystem>

#include "hashline/text/encoding.hpp"
#include "hashline/text/strings.hpp"

namespace hashline::mcp {
namespace {

/// Empty for anything but a file on this machine.
std::string path_in(std::string_view uri) {
  for (const std::string_view scheme : {"file://localhost/", "file:///"}) {
    if (!uri.starts_with(scheme)) continue;
    uri.remove_prefix(scheme.size());
    std::string path = "/";
    while (!uri.empty()) {
      const auto escaped =
          uri.size() >= 3 && uri.front() == '%' ? from_hex(uri.substr(1, 2)) : std::nullopt;
      path += escaped ? escaped->front() : uri.front();
      uri.remove_prefix(escaped ? 3 : 1);
    }
    return has_nul(path) ? "" : path;
  }
  return {};
}

}  // namespace

std::vector<std::string> root_paths(const Json& result) {
  std::vector<std::string> paths;
  for (const Json& root : member(result, "roots")) {
    const Json& uri = member(root, "uri");
    if (!uri.is_string()) continue;
    std::error_code missing;
    std::string path =
        std::filesystem::canonical(path_in(uri.get_ref<const std::string&>()), missing);
    if (!missing) paths.push_back(std::move(path));
  }
  return paths;
}

}  // namespace hashline::mcp
