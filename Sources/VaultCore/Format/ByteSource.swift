import VaultCrypto
import VaultSystem
import VaultText

/// The bytes of a vault file: an open file, memory, or parts of both. A write copies untouched pages from the old
/// file without holding them all.
package struct ByteSource: Sendable {
    private enum Storage {
        case memory(Bytes)
        case file(File)
    }

    private struct Part {
        let storage: Storage
        let offset: Int
        var count: Int
    }

    private static let largestPiped = 1 << 30

    private var parts: [Part] = []
    /// Where each part starts.
    private var starts: [Int] = []
    package private(set) var size = 0

    package init(_ bytes: Bytes = []) { append(Part(storage: .memory(bytes), offset: 0, count: bytes.count)) }

    package init(_ file: File, size: Int) { append(Part(storage: .file(file), offset: 0, count: size)) }

    /// Reads a pipe into memory, since a vault is not read in order. It stops a byte after the end that the preamble
    /// gives, so that endless input is refused as any other file of the wrong size is.
    package init(reading file: File) throws {
        let status = try file.status()
        guard status.kind != .regular else {
            self.init(file, size: status.size)
            return
        }
        self.init(try file.read(atMost: SealedFile.largestPreamble))
        let declared = SealedFile.size(declaredBy: try readAll()) ?? 0
        guard declared <= Self.largestPiped else { throw SystemError.overLimit(reading: file.name) }
        while size <= declared {
            let chunk = try file.read(atMost: min(declared + 1 - size, 1 << 20))
            if chunk.isEmpty { return }
            append(ByteSource(chunk))
        }
    }

    mutating func append(_ other: ByteSource, range: Range<Int>? = nil) {
        for part in other.parts(in: range ?? 0..<other.size) { append(part) }
    }

    private mutating func append(_ part: Part) {
        guard part.count > 0 else { return }
        if case .file(let file) = part.storage, let last = parts.last, case .file(let lastFile) = last.storage,
            file === lastFile, last.offset + last.count == part.offset
        {
            parts[parts.count - 1].count += part.count
        } else {
            parts.append(part)
            starts.append(size)
        }
        size += part.count
    }

    private func parts(in range: Range<Int>) -> [Part] {
        var found: [Part] = []
        var index = max(0, firstIndex(below: starts.count) { starts[$0] > range.lowerBound } - 1)
        while index < parts.count, starts[index] < range.upperBound {
            let part = parts[index]
            let start = starts[index]
            let wanted = range.clamped(to: start..<start + part.count)
            found.append(
                Part(storage: part.storage, offset: part.offset + wanted.lowerBound - start, count: wanted.count))
            index += 1
        }
        return found
    }

    package func read(_ range: Range<Int>) throws -> Bytes {
        var bytes = Bytes()
        for part in parts(in: range) {
            let piece: Bytes =
                switch part.storage {
                case .memory(let all):
                    part.count == all.count ? all : Bytes(all[part.offset..<part.offset + part.count])
                case .file(let file): try file.read(at: part.offset, count: part.count)
                }
            if bytes.isEmpty { bytes = piece } else { bytes += piece }
        }
        guard bytes.count == range.count else { throw VaultError.damaged(.size) }
        return bytes
    }

    func hash(of range: Range<Int>) throws -> Bytes32 {
        var rest = range
        return try Hash.blake2b {
            let next = rest.prefix(1 << 20)
            rest = rest.dropFirst(next.count)
            return next.isEmpty ? nil : try read(next)
        }
    }

    package func readAll() throws -> Bytes { try read(0..<size) }

    package func write(to target: File) throws {
        for part in parts {
            let range = part.offset..<part.offset + part.count
            switch part.storage {
            case .memory(let all): try target.write(part.count == all.count ? all : Bytes(all[range]))
            case .file(let file): guard try target.append(range, of: file) else { throw VaultError.damaged(.size) }
            }
        }
    }
}

/// The first index below `count` that passes `test`, or `count`. All that pass must follow all that fail.
@inline(__always)
func firstIndex(below count: Int, where test: (Int) -> Bool) -> Int {
    var low = 0
    var high = count
    while low < high {
        let middle = (low + high) / 2
        if test(middle) { high = middle } else { low = middle + 1 }
    }
    return low
}
