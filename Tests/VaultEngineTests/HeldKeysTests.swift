import Testing
import VaultCrypto
import VaultRemote
import VaultSystem
import VaultText

@testable import VaultEngine

struct HeldKeysTests {
    private let id = Hash.blake2b([1])
    private let identity = Identity(key: KeyPair.random(), pin: Hash.blake2b([2]))

    private func held(_ lifetime: UnlockPeriod) -> HeldKeys {
        var held = HeldKeys()
        _ = held.answer(.hold(identity, UnlockedVault(id: id, path: "/v", lifetime: lifetime)), at: 0, process: 1)
        return held
    }

    /// Whether the key is handed out at each of the minutes, in turn.
    private func served(_ lifetime: UnlockPeriod, at minutes: [Int]) -> [Bool] {
        var held = held(lifetime)
        return minutes.map {
            if case .key = held.answer(.find(vault: id, nil), at: $0 * 60_000, process: 1) { true } else { false }
        }
    }

    @Test func keepsAKeyForItsLifetime() {
        #expect(served(.standard, at: [14, 28, 43]) == [true, true, false])
        #expect(served(.fixed(seconds: 900), at: [14, 15]) == [true, false])
        #expect(served(.untilLock, at: [1_000_000]) == [true])
    }

    @Test func aReportIsNoUse() {
        var held = held(.standard)
        _ = held.answer(.describe(index: 0), at: 899_000, process: 1)
        let peeked = held.answer(.peek(vault: id), at: 899_000, process: 1)
        #expect(peeked.encoded.matches(AgentMessage.key(identity).encoded))
        held.expire(at: 900_000)
        #expect(held.isEmpty)
    }

    @Test func aPinnedKeyServesNoOtherVault() {
        var held = held(.standard)
        let reply = held.answer(.find(vault: .zero, identity.key.publicKey), at: 0, process: 1)
        #expect(reply.encoded.matches(AgentMessage.done.encoded))
    }

    @Test func whatParsesEncodesToTheSameBytes() throws {
        let vault = UnlockedVault(id: id, path: "/é", lifetime: .fixed(seconds: 7))
        let messages: [AgentMessage] = [
            .hold(identity, vault), .find(vault: id, nil), .find(vault: id, identity.key.publicKey),
            .describe(index: 3),
            .stop, .done, .key(identity), .description(vault, process: 9),
        ]
        for message in messages {
            let bytes = message.encoded.lend { Bytes($0) }
            #expect(reencoded(bytes) == bytes)
            #expect(reencoded(bytes + [0xff]) == nil)
            for index in bytes.indices {
                var changed = bytes
                changed[index] ^= 2
                for variant in [changed, Bytes(bytes[..<index])] { #expect(reencoded(variant) ?? variant == variant) }
            }
        }
    }

    private func reencoded(_ bytes: Bytes) -> Bytes? {
        bytes.withUnsafeBytes { try? AgentMessage(parsing: $0) }?.encoded.lend { Bytes($0) }
    }
}
