import VaultCrypto
import VaultText

/// The ways into a file or a section: a box for each reader's key, and a lock for each passphrase.
struct Slots: Sendable {
    private static let keyType: UInt8 = 1
    private static let passphraseType: UInt8 = 2

    private(set) var boxes: [Bytes] = []
    private(set) var locks: [PassphraseLock] = []

    init(boxes: [Bytes], locks: [PassphraseLock] = []) {
        self.boxes = boxes
        self.locks = locks
    }

    init(_ bytes: Bytes, format: FileFormat) throws {
        try ByteReader.reading(bytes, .slots) { reader in
            while !reader.isAtEnd {
                let type = try reader.u8()
                let size = try reader.u16()
                switch type {
                case Self.keyType:
                    try reader.require(size == SealedBox.size && locks.isEmpty)
                    boxes.append(try reader.copy(size))
                case Self.passphraseType:
                    try reader.require(size == PassphraseLock.size)
                    locks.append(try PassphraseLock(from: &reader))
                default:
                    try reader.require(format == .sections)
                    try reader.skip(size)
                }
            }
            try reader.require(
                !boxes.isEmpty && boxes.count <= Limit.members.maximum && locks.count <= Limit.passphrases.maximum)
        }
    }

    var encoded: Bytes {
        var bytes = Bytes()
        for (type, body) in boxes.map({ (Self.keyType, $0) }) + locks.map({ (Self.passphraseType, $0.encoded) }) {
            bytes.append(type)
            bytes.append(u16: body.count)
            bytes += body
        }
        return bytes
    }
}
