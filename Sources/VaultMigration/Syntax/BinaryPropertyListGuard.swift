import VaultCore
import VaultText

/// Walks a binary property list before Foundation does. Its objects refer to each other by number, so a small file can
/// hold a cycle, or a tree that is vast once shared parts are copied out.
struct BinaryPropertyListGuard {
    private static let damage = ImportError(.badPropertyList("is damaged or cut short"))
    private static let headerSize = 8
    private static let trailerSize = 32

    private let bytes: Bytes
    private var offsetSize = 0
    private var referenceSize = 0
    private var objectCount = 0
    /// Where the objects end and the table of their offsets starts.
    private var table = 0
    /// Bytes that may still be visited. Honest files share their short strings, hence more than the file's size.
    private var budget: Int

    static func check(_ bytes: Bytes) throws {
        guard bytes.count > headerSize + trailerSize else { throw damage }
        var walk = BinaryPropertyListGuard(bytes: bytes, budget: 4 * bytes.count + (1 << 20))
        try walk.visit(walk.readTrailer(), depth: 1)
    }

    private init(bytes: Bytes, budget: Int) {
        self.bytes = bytes
        self.budget = budget
    }

    /// Gives the number of the top object.
    private mutating func readTrailer() throws -> Int {
        let trailer = bytes.count - Self.trailerSize
        offsetSize = Int(bytes[trailer + 6])
        referenceSize = Int(bytes[trailer + 7])
        objectCount = try number(at: trailer + 8, size: 8)
        table = try number(at: trailer + 24, size: 8)
        guard (1...8).contains(offsetSize), (1...8).contains(referenceSize), table + objectCount * offsetSize == trailer
        else { throw Self.damage }
        return try number(at: trailer + 16, size: 8)
    }

    private mutating func visit(_ object: Int, depth: Int) throws {
        try checked(line: nil, Limit.nesting.check(depth))
        guard object < objectCount else { throw Self.damage }
        let start = try number(at: table + object * offsetSize, size: offsetSize)
        guard start >= Self.headerSize, start < table else { throw Self.damage }
        let (body, holdsReferences) = try body(ofObjectAt: start)
        guard body.upperBound <= table else { throw Self.damage }
        budget -= body.upperBound - start
        guard budget >= 0 else { throw ImportError(.badPropertyList("repeats its own parts too often")) }
        guard holdsReferences else { return }
        for place in stride(from: body.lowerBound, to: body.upperBound, by: referenceSize) {
            try visit(number(at: place, size: referenceSize), depth: depth + 1)
        }
    }

    /// An object starts with a byte that holds its type and either its length or 15, for a length that follows.
    private func body(ofObjectAt start: Int) throws -> (Range<Int>, holdsReferences: Bool) {
        let type = bytes[start] >> 4
        let low = Int(bytes[start] & 15)
        var first = start + 1
        var count = low
        let unit: Int
        switch type {
        case 0: unit = 0
        case 1...3 where low <= 4:  // integer, real, date
            unit = 1
            count = 1 << low
        case 8:  // archive reference
            unit = 1
            count = low + 1
        case 4, 5: unit = 1  // data, ASCII
        case 6: unit = 2  // UTF-16
        case 10, 12: unit = referenceSize  // array, set
        case 13: unit = 2 * referenceSize  // dictionary
        default: throw Self.damage
        }
        if low == 15, type != 0, type != 8 {
            guard (0x10...0x13).contains(bytes[first]) else { throw Self.damage }
            let size = 1 << Int(bytes[first] & 15)
            count = try number(at: first + 1, size: size)
            first += 1 + size
        }
        return (first..<first + count * unit, type >= 10)
    }

    /// Every count and offset is below the file's size, which keeps all sums and products far from overflow.
    private func number(at place: Int, size: Int) throws -> Int {
        guard place + size <= bytes.count else { throw Self.damage }
        let value = bytes[place..<place + size].reduce(UInt64(0)) { $0 << 8 | UInt64($1) }
        guard value < bytes.count else { throw Self.damage }
        return Int(value)
    }
}
