import VaultCrypto
import VaultSystem
import VaultText

@testable import VaultCore

extension FuzzTarget {
    /// Key text, pins and local state. The input is tried as text, and as the body of each kind of key.
    static let keys = FuzzTarget(name: "keys", seeds: keySeeds) { input in
        let digits = Hex.encode(input + Hash.blake2b(input).bytes.prefix(4))
        var isAccepted = false
        for text in [input] + ["vaultsk1_", "vaultlk1_", "vaultpk1_"].map({ Bytes(text: $0 + digits) }) {
            guard let key = try? text.withUnsafeBytes({ try KeyText($0) }) else { continue }
            let line = key.line.lend { Bytes($0) }
            try require(line.lossyText == text.lossyText.trimmed.lowercased() + "\n", "a key has one spelling")
            _ = try attempt { try PublicKey(text: text).isUsable }
            isAccepted = true
        }
        let pin = try attempt { try Bytes32(pin: input.lossyText) }
        try attempt { try KnownPath(encoded: input) }
        guard let known = try attempt({ try KnownVault(encoded: input) }),
            let recipients = try attempt({ try known.recipients() })
        else { return isAccepted || pin != nil }
        try require(known.encoded == input, "local state has one encoding")
        try require(
            try Recipients(encoded: recipients.encoded).roster.head == recipients.roster.head,
            "a team survives local state")
        return true
    }

    private static func keySeeds() throws -> [Bytes] {
        let pair = Forgery.keys[0]
        let vault = try Forgery.open(Specimens.file(roster: Specimens.rosters[4]))
        let locked = LockedKey(publicKey: pair.publicKey, lock: vault.recipients.locks[0])
        let keys: [KeyText] = [
            .secret(PinnedKey(pair)), .secret(PinnedKey(pair, pin: vault.id)), .locked(locked), .public(pair.publicKey),
        ]
        let bodies: [Bytes] = [pair.publicKey.bytes, pair.publicKey.bytes + locked.lock.encoded]
        let others: [Bytes] = [Bytes(text: vault.id.hex), KnownVault(vault.recipients).encoded]
        return keys.map { $0.line.lend { Bytes($0) } } + bodies + others
    }
}
