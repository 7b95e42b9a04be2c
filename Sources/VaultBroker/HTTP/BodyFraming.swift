import VaultText

/// Follows a request's body to its end. The caller reads `dataAhead` bytes or, where that is zero, a line.
package struct BodyFraming: Sendable {
    package static let lineLimit = 1024

    private enum Next { case chunkSize, chunkEnd, lastLine, nothing }

    package private(set) var dataAhead: Int
    private var next: Next

    /// Nil stands for chunks.
    package init(length: Int?) {
        dataAhead = length ?? 0
        next = length == nil ? .chunkSize : .nothing
    }

    package var isAtEnd: Bool { dataAhead == 0 && next == .nothing }

    package mutating func take(dataCount: Int) { dataAhead -= dataCount }

    /// `line` includes its end. Extensions and trailers are refused: they could not be passed on.
    package mutating func take(line: ArraySlice<UInt8>) throws(Refusal) {
        let fault = Refusal.malformed("a chunk of the body is malformed")
        guard line.suffix(2) == [.carriageReturn, .lineFeed] else { throw fault }
        let text = line.dropLast(2)
        guard next == .chunkSize else {
            guard text.isEmpty else { throw fault }
            next = next == .chunkEnd ? .chunkSize : .nothing
            return
        }
        guard text.allSatisfy(\.isASCIIHexDigit), let size = Int(String(decoding: text, as: UTF8.self), radix: 16)
        else {
            throw fault
        }
        dataAhead = size
        next = size == 0 ? .lastLine : .chunkEnd
    }
}
