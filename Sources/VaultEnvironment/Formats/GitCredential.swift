import VaultCore
import VaultText

/// What git tells a credential helper, and how that maps to entries under `git/`.
package struct GitCredential: Sendable {
    private var attributes: [(key: String, value: Bytes)] = []

    /// Reads `key=value` lines up to the first empty one.
    package init(request: Bytes) throws(EnvironmentError) {
        for var line in request.split(separator: .lineFeed, omittingEmptySubsequences: false) {
            if line.last == .carriageReturn { line.removeLast() }
            if line.isEmpty { break }
            guard let equals = line.firstIndex(of: .equalsSign) else {
                throw .malformedRequest("has a line that is not key=value")
            }
            attributes.append((String(decoding: line[..<equals], as: UTF8.self), Bytes(line[(equals + 1)...])))
        }
    }

    private subscript(key: String) -> Bytes? {
        attributes.last { $0.key == key }.flatMap { $0.value.isEmpty ? nil : $0.value }
    }

    /// Where a new login goes: under the address, or with the user's name where another user has taken that.
    package var homes: [EntryName] { [name(withUser: false), name(withUser: true)].compactMap { $0 } }

    /// The entries that may answer, the closest first.
    package var candidates: [EntryName] {
        homes.reversed() + [true, false].compactMap { name(withUser: $0, withPath: false) }
    }

    /// Any protocol but HTTPS is part of the name, so that an HTTPS password is never offered over plain HTTP.
    private func name(withUser: Bool, withPath: Bool = true) -> EntryName? {
        guard let scheme = self["protocol"] else { return nil }
        let host = self["host"] ?? []
        // A host with / or @ in it would give the name of another path's or another user's entry.
        guard !host.contains(.slash), !host.contains(UInt8(ascii: "@")) else { return nil }
        var text = "git/" + (scheme.elementsEqual("https".utf8) ? "" : PercentEncoding.encode(scheme) + "://")
        if withUser {
            guard let user = self["username"] else { return nil }
            text += PercentEncoding.encode(user) + "@"
        }
        text += String(decoding: host, as: UTF8.self).lowercased()
        for part in (withPath ? self["path"] : nil)?.split(separator: .slash) ?? [] {
            text += "/" + String(decoding: part, as: UTF8.self)
        }
        return try? EntryName(text)
    }

    /// Whether the entry is for the user that git asks about, if it names one.
    package func isForUser(_ content: Content) -> Bool {
        guard let wanted = self["username"], let stored = content["username"] else { return true }
        return wanted == stored
    }

    /// Whether the entry is the login that git means. A password that has been replaced since is not.
    package func describes(_ content: Content) -> Bool {
        isForUser(content) && (self["password"] == nil || self["password"] == content["value"])
    }

    /// `content` with this login in it. Nil where git sent no password.
    package func stored(in content: Content) -> Content? {
        guard let password = self["password"] else { return nil }
        var content = content
        // git before 2.41 passes on neither the refresh token nor the expiry that it was given.
        let isSameLogin = content["value"] == password
        content["value"] = password
        if let user = self["username"] { content["username"] = user }
        content["refreshToken"] = self["oauth_refresh_token"] ?? (isSameLogin ? content["refreshToken"] : nil)
        let expiry = self["password_expiry_utc"].flatMap { Int64(String(decoding: $0, as: UTF8.self)) }
        content.metadata.expires = expiry.map(Timestamp.init) ?? (isSameLogin ? content.metadata.expires : nil)
        return content
    }

    /// A line break in a value would add attributes of its own, such as another host.
    package static func answer(from entry: NamedContent) throws(EnvironmentError) -> Bytes {
        var output = Bytes()
        for (key, field) in [("username", "username"), ("password", "value"), ("oauth_refresh_token", "refreshToken")] {
            guard let value = entry.content[field] else { continue }
            if let byte = value.first(where: { $0 == .nul || $0 == .lineFeed || $0 == .carriageReturn }) {
                throw .unfit(
                    origin: "\(entry.name):\(field)", target: "git's protocol", byte == .nul ? .nul : .lineBreak)
            }
            output += "\(key)=".utf8 + value + [.lineFeed]
        }
        if let expires = entry.content.metadata.expires { output += "password_expiry_utc=\(expires.seconds)\n".utf8 }
        return output
    }
}
