import VaultText

/// Where a store listens. The grammar is narrow, so that curl cannot read another host into it than we do.
package struct Endpoint: Equatable, Sendable {
    package let isSecure: Bool
    package let host: String
    /// The host with any port but the scheme's own: what the `Host` header holds.
    package let authority: String
    /// Empty, or `/…` without a last slash.
    package let basePath: String

    /// Reads `[http[s]://]HOST[:PORT][/PATH]`. Without a scheme it is https.
    package init(_ text: String) throws(RemoteError) {
        let (slash, colon) = (UInt8(ascii: "/"), UInt8(ascii: ":"))
        var rest = Bytes(text.trimmed.utf8)[...]
        let start = String(decoding: rest.prefix(8), as: UTF8.self).lowercased().utf8
        isSecure = !start.starts(with: "http://".utf8)
        rest = rest.dropFirst(start.starts(with: "https://".utf8) ? 8 : isSecure ? 0 : 7)
        var name = rest.prefix { $0 != slash }
        var path = rest.dropFirst(name.count)
        while path.last == slash { path = path.dropLast() }
        var port: UInt16?
        if name.last != UInt8(ascii: "]"), let index = name.lastIndex(of: colon) {
            let digits = name[(index + 1)...]
            port = UInt16(String(decoding: digits, as: UTF8.self))
            guard digits.allSatisfy(\.isASCIIDigit), (port ?? 0) > 0 else { throw .unusable(.endpoint) }
            name = name[..<index]
        }
        guard Self.isHost(name), path.allSatisfy({ $0.isASCIIAlphanumeric || "/-._~".utf8.contains($0) }) else {
            throw .unusable(.endpoint)
        }
        host = String(decoding: name, as: UTF8.self).lowercased()
        if let port, port != (isSecure ? 443 : 80) { authority = "\(host):\(port)" } else { authority = host }
        basePath = String(decoding: path, as: UTF8.self)
    }

    package var origin: String { (isSecure ? "https://" : "http://") + authority }

    package var isLoopback: Bool {
        let parts = host.split(separator: ".")
        let isAddress = parts.count == 4 && parts.allSatisfy { UInt8($0).map { String($0) } == String($0) }
        return host == "localhost" || host == "[::1]" || (isAddress && parts.first == "127")
    }

    /// Whether requests would cross a network unencrypted.
    package var isExposed: Bool { !isSecure && !isLoopback }

    /// DNS's limit on a label also keeps an R2 secret, pasted as the account id, from being looked up.
    static func isLabel(_ bytes: some Collection<UInt8>) -> Bool {
        (1...63).contains(bytes.count) && bytes.allSatisfy { $0.isASCIIAlphanumeric || "-_".utf8.contains($0) }
    }

    private static func isHost(_ name: ArraySlice<UInt8>) -> Bool {
        if name.count > 3, name.first == UInt8(ascii: "["), name.last == UInt8(ascii: "]") {
            return name.count < 48
                && name.dropFirst().dropLast().allSatisfy { $0.isASCIIHexDigit || ":.".utf8.contains($0) }
        }
        return name.count <= 253
            && name.split(separator: UInt8(ascii: "."), omittingEmptySubsequences: false).allSatisfy(isLabel)
    }
}
