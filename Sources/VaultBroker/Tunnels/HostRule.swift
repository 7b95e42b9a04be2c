import VaultRemote
import VaultText

package struct HostAndPort: Equatable, Sendable {
    /// In lower case. An IPv6 address is in brackets.
    package let host: String
    package let port: UInt16

    package init(host: String, port: UInt16) { (self.host, self.port) = (host, port) }

    /// Reads `HOST[:PORT]`. The port is 443 unless it is given.
    package init?(_ text: String) {
        guard text.isHeaderWord, !text.utf8.contains(.slash), let endpoint = try? Endpoint(text) else { return nil }
        host = endpoint.host
        port = UInt16(endpoint.authority.dropFirst(host.count + 1)) ?? 443
    }

    package var text: String { "\(host):\(port)" }
    var isLocalhost: Bool { host == "localhost" || host == "127.0.0.1" || host == "[::1]" }
    /// The option that lets a command reach it.
    package var option: String { "--allow " + (isLocalhost ? "localhost:\(port)" : port == 443 ? host : text) }
}

/// One `--allow`.
package struct HostRule: Sendable {
    private enum Hosts: Equatable { case named, below, all }

    package let text: String
    package let target: HostAndPort
    private let hosts: Hosts

    package init?(_ text: String) {
        hosts = text.hasPrefix("*.") ? .below : text == "*" || text.hasPrefix("*:") ? .all : .named
        let rest = hosts == .below ? String(text.dropFirst(2)) : hosts == .all ? "all" + text.dropFirst() : text
        guard let target = HostAndPort(rest) else { return nil }
        (self.text, self.target) = (text, target)
    }

    /// A wildcard reaches public addresses only, since anyone can make a name lead to a private one.
    package var isWildcard: Bool { hosts != .named }

    /// Whether the same port on the sandbox's own loopback leads there.
    package var isForwarded: Bool { hosts == .named && target.isLocalhost }

    func matches(_ wanted: HostAndPort) -> Bool {
        guard wanted.port == target.port else { return false }
        return switch hosts {
        case .named: wanted.host == target.host
        case .below: wanted.host.hasSuffix("." + target.host)
        case .all: true
        }
    }
}
