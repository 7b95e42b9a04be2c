import VaultText

/// Text as a reader of JSON sees it, however its encoder chose to write each ASCII character.
struct UnescapedText {
    private static let backslash = UInt8(ascii: "\\")

    private(set) var bytes = Bytes()
    /// Where each escape ends, here and in the original.
    private var ends: [(here: Int, original: Int)] = []

    /// Unless `isFinal`, it stops before an escape that may not be whole yet.
    init(_ text: Bytes, isFinal: Bool) {
        var rest = text[...]
        while let start = rest.firstIndex(of: Self.backslash) {
            bytes += rest[..<start]
            let after = text[(start + 1)...].prefix(5)
            let digits = after.dropFirst().prefix(while: \.isASCIIHexDigit)
            let isUnicode = after.first == UInt8(ascii: "u")
            if !isFinal, after.isEmpty || (isUnicode && after.count < 5 && digits.count == after.count - 1) { return }
            var (byte, length) = (Self.backslash, 1)
            if isUnicode, digits.count == 4, let code = UInt8(String(decoding: digits, as: UTF8.self), radix: 16) {
                (byte, length) = (code, 6)
            } else if let next = after.first, "\\/\"".utf8.contains(next) {
                (byte, length) = (next, 2)
            }
            bytes.append(byte)
            ends.append((bytes.count, start + length))
            rest = text[(start + length)...]
        }
        bytes += rest
    }

    func original(_ position: Int) -> Int {
        var (low, high) = (0, ends.count)
        while low < high {
            let middle = (low + high) / 2
            if ends[middle].here <= position { low = middle + 1 } else { high = middle }
        }
        return low == 0 ? position : ends[low - 1].original + position - ends[low - 1].here
    }
}
