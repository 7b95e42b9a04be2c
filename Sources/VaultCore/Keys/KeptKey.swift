import VaultCrypto
import VaultText

/// A key file whose secret another program keeps. It is lines of `name: value`, so that a person can get the key back
/// without `vault`.
package struct KeptKey: Equatable, Sendable {
    package enum Place: Equatable, Sendable {
        case keyring(item: String)
        /// `identity` is an absolute path, and `sealed` an armored age file.
        case age(identity: String, sealed: String)
    }

    package let publicKey: PublicKey
    package let pin: Bytes32?
    package let place: Place

    private static let firstName = "vault-key-keeper"

    package init(_ key: PinnedKey, in place: Place) {
        publicKey = key.pair.publicKey
        pin = key.pin
        self.place = place
    }

    package static func resembles(_ text: UnsafeRawBufferPointer) -> Bool {
        text.withoutMargins.starts(with: firstName.utf8)
    }

    package init(_ text: UnsafeRawBufferPointer) throws(KeyTextFault) {
        guard let text = String(ifUTF8: text.withoutMargins), !text.utf8.contains(.nul) else { throw .badKeeperLines }
        let lines = text.utf8.split { $0 == .lineFeed || $0 == .carriageReturn }
            .map { String(decoding: $0, as: UTF8.self).trimmed }
        let head = lines.prefix { !$0.hasPrefix("-----") }
        var values = try Self.values(in: head)
        guard let publicText = values.removeValue(forKey: "public-key") else { throw .badKeeperLines }
        do {
            publicKey = try PublicKey(text: Bytes(publicText.utf8))
            pin = try values.removeValue(forKey: "pin").map(Bytes32.init(pin:))
        } catch { throw .badKeeperLines }
        let keeper = values.removeValue(forKey: Self.firstName)
        let sealed = lines.dropFirst(head.count).filter { !$0.isEmpty }.map { $0 + "\n" }.joined()
        guard values.count == 1 else { throw .badKeeperLines }
        // Both become arguments, so neither may pass for an option.
        if keeper == "keyring", let item = values["item"], item.utf8.allSatisfy(\.isASCIIHexDigit), sealed.isEmpty {
            place = .keyring(item: item)
        } else if keeper == "age", let identity = values["identity"], identity.utf8.first == .slash, !sealed.isEmpty {
            place = .age(identity: identity, sealed: sealed)
        } else {
            throw .badKeeperLines
        }
    }

    private static func values(in lines: ArraySlice<String>) throws(KeyTextFault) -> [String: String] {
        var values: [String: String] = [:]
        for line in lines where !line.isEmpty {
            let parts = line.utf8.split(separator: .colon, maxSplits: 1)
                .map { String(decoding: $0, as: UTF8.self).trimmed }
            guard parts.count == 2, values.updateValue(parts[1], forKey: parts[0]) == nil else { throw .badKeeperLines }
        }
        return values
    }

    package var text: String {
        let key = "public-key: \(publicKey.text)\n" + (pin.map { "pin: \($0.hex)\n" } ?? "")
        return switch place {
        case .keyring(let item): "\(Self.firstName): keyring\n\(key)item: \(item)\n"
        case .age(let identity, let sealed): "\(Self.firstName): age\n\(key)identity: \(identity)\n\(sealed)"
        }
    }
}
