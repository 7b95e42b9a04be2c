import Testing
import VaultCrypto
import VaultText

struct SecretBytesTests {
    /// The sizes lie on both sides of each kind of cell, and there are enough to fill several blocks.
    @Test func secretsThatShareABlockKeepTheirOwnBytes() {
        let sizes = [4096, 1, 256, 257, 4096, 4097]
        for _ in 0..<3 {
            let contents = (0..<120).map { Bytes(repeating: UInt8($0), count: sizes[$0 % sizes.count]) }
            let secrets = contents.map { SecretBytes(copying: $0) }
            #expect(secrets.map { $0.lend { Bytes($0) } } == contents)
        }
    }
}
