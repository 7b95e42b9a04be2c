import Testing
import VaultCrypto
import VaultSystem
import VaultText

@testable import VaultEngine

struct StrengthTests {
    @Test func catchesTheShortThePatternedAndTheNotorious() {
        let weak = [
            "x", "hunter2", "P@ssw0rd123!", "Summer2024!", "qwertyuiop123456", "abcdefghijklmnopqrstuvwxyz",
            "8302749165",
            String(repeating: "a", count: 64), String(repeating: "k9!x", count: 20), "passwordpassword", "kX9#mq",
        ]
        #expect(weak.filter { !Strength.isWeak(Bytes($0.utf8)) } == [])
    }

    @Test func passesRandomSecretsAndLongPhrases() {
        #expect(!Strength.isWeak(Bytes("gravel onion submit lantern".utf8)))
        for seed in UInt8(0)..<200 {
            let bytes = Bytes(Hash.blake2b([seed]).bytes.prefix(12))
            #expect(
                !Strength.isWeak(Bytes(Hex.encode(bytes).utf8)) && !Strength.isWeak(Bytes(Base64.encode(bytes).utf8)))
        }
    }
}
