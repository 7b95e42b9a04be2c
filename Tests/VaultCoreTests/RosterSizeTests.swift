import Testing
import VaultCore
import VaultCrypto
import VaultText

struct RosterSizeTests {
    @Test func moreChangesThanARecordCanCountAreRefused() throws {
        let (key, time) = (KeyPair.random(), Timestamp(seconds: 0))
        var roster = try Recipients(founder: "laptop", key: key, time: time).roster
        let changes = Array(repeating: MemberChange.remove(name: "ci"), count: 65_536)
        #expect(throws: VaultError.pastLimit(.members)) { try roster.append(changes, signer: key, time: time) }
    }
}
