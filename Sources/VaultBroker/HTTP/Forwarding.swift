import VaultCrypto
import VaultEnvironment
import VaultRemote
import VaultText

/// An allowed request, as it is to leave this machine.
package struct Forwarding: Sendable {
    /// The most that is read for `bodyCheck`: a thousand keys of the greatest length, with room for their markup.
    package static let checkedBodyLimit = 2 << 20

    package enum ReplyBody: Sendable {
        /// Unpacked by the transport, so that it can be searched for the secret.
        case unpacked
        /// A store's own words, which are searched as they come.
        case plain
        /// A stored object, which must arrive byte for byte.
        case object
    }

    package let entry: String
    package let endpoint: Endpoint
    /// The path and the query.
    package let target: String
    /// With the real credential.
    package let headers: [HTTPField]
    package let replyBody: ReplyBody
    /// What must not come back.
    var secrets: [String] = []
    /// Where the client reaches `endpoint`, for a redirect that stays there.
    var insideOrigin: String?
    /// If set, the whole body must pass this before anything is sent.
    package var bodyCheck: (@Sendable (Bytes) throws(Refusal) -> Void)?

    /// The same for every request of one run.
    package func makeMatcher() -> Matcher {
        var patterns = PatternList(for: .masking)
        for secret in Set(secrets).map({ Bytes($0.utf8) })
        where secret.count >= PatternList.Purpose.masking.shortestValue {
            patterns.add(secret)
            let hex = Hex.encode(secret)
            for form in [hex, hex.uppercased()] { patterns.add(exactly: Bytes(form.utf8)) }
            // This lies within UTF-16 of either byte order.
            patterns.add(exactly: Bytes(secret.flatMap { [0, $0] }.dropFirst()))
        }
        return Matcher(patterns)
    }
}
