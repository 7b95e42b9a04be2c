import VaultCrypto
import VaultText

/// A run of bytes to look for: one piece of one form of a secret.
struct Pattern {
    /// Long forms are cut up, which bounds both the work at one position and what a stream must hold back.
    static let longest = 256
    static let shortest = 6

    let offset: Int
    let form: Int32
    let length: Int16
    /// False for a piece that only continues the one before it.
    let isStart: Bool
}

/// The forms in which secrets turn up in text: as they are, line by line, in base64, in a URL and in JSON.
package struct PatternList {
    package enum Purpose: Sendable {
        case masking, scanning

        /// Anything shorter turns up by chance. A false finding blocks a commit, so scanning asks for more.
        package var shortestValue: Int { self == .masking ? Pattern.shortest : 8 }
    }

    /// Each further form of a larger value would cost its size again, and nobody puts such a value in a URL.
    private static let largestWithEveryForm = 64 << 10

    private let purpose: Purpose
    private(set) var storage = Bytes()
    var patterns: [Pattern] = []
    /// For each form, the number that its secret was added under.
    private(set) var secretOfForm: [Int32] = []

    package init(for purpose: Purpose) { self.purpose = purpose }

    /// Leaves out a value that is too short. Several values may share one number.
    package mutating func add(_ value: Bytes, as secret: Int = 0) {
        let core = Self.trimming(value.indices, in: value)
        guard core.count >= purpose.shortestValue else { return }
        let value = core.count == value.count ? value : Bytes(value[core])
        let whole = store(value)
        let text = String(ifUTF8: value)
        let lines = text != nil && value.contains(.lineFeed) ? lines(of: whole) : []
        // Lines are found whatever their indentation and line ends, but a few of them do not prove a leak.
        let linesSuffice = lines.reduce(0) { $0 + $1.count } * 8 >= value.count(where: { !$0.isASCIISpace }) * 7
        if purpose == .masking || !linesSuffice { addForm([whole], of: secret) }
        if purpose == .masking || linesSuffice { addForm(lines, of: secret) }
        addBase64(of: value, after: 0, as: secret)
        guard value.count <= Self.largestWithEveryForm else { return }
        addBase64(of: value, after: 1, as: secret)
        addBase64(of: value, after: 2, as: secret)
        for form in Self.escapedForms(of: value, text: text) { addForm([store(form)], of: secret) }
    }

    /// Adds one form that the caller made, and none of its own.
    package mutating func add(exactly form: Bytes) {
        if form.count >= purpose.shortestValue { addForm([store(form)], of: 0) }
    }

    /// Inside longer base64, as in a Basic header, the digits depend on how many bytes come before the value.
    private mutating func addBase64(of value: Bytes, after lead: Int, as secret: Int) {
        let padded = store(Base64.encode(lead == 0 ? value : Bytes(repeating: 0, count: lead) + value).utf8)
        // The first and last digits also encode the bytes around the value, so they are left out.
        let own = padded.lowerBound + (lead * 8 + 5) / 6..<padded.lowerBound + (lead + value.count) * 8 / 6
        addForm([own], of: secret)
        if lead == 0, purpose == .masking, own != padded {
            addForm([max(padded.lowerBound, padded.upperBound - Pattern.longest)..<padded.upperBound], of: secret)
        }
        let isSmall = value.count <= Self.largestWithEveryForm
        // `base64` wraps at 76 columns, and `openssl base64` at 64.
        for width in isSmall ? [76, 64] : [76] where lead == 0 && own.count > width {
            let starts = stride(from: own.lowerBound, through: own.upperBound - purpose.shortestValue, by: width)
            addForm(starts.map { $0..<min($0 + width, own.upperBound) }, of: secret)
        }
        let plus = UInt8(ascii: "+")
        guard isSmall, storage[own].contains(where: { $0 == plus || $0 == .slash }) else { return }
        let forURL = storage[own].map { $0 == plus ? UInt8(ascii: "-") : $0 == .slash ? UInt8(ascii: "_") : $0 }
        addForm([store(forURL)], of: secret)
    }

    /// Encoders differ in what they leave alone, and in how they write a space.
    private static func escapedForms(of value: Bytes, text: String?) -> [Bytes] {
        guard !value.allSatisfy(\.isASCIIAlphanumeric) else { return [] }
        var forms = [value]
        for (kept, spaceIsPlus) in [("", false), ("/", false), ("!*'()", false), ("", true), ("*", true)] {
            var form = Bytes()
            for byte in value {
                if byte.isASCIIAlphanumeric || kept.utf8.contains(byte) {
                    form.append(byte)
                } else {
                    form += byte == .space && spaceIsPlus ? "+".utf8 : percentEncoded[Int(byte)].utf8
                }
            }
            if !forms.contains(form) { forms.append(form) }
        }
        if let json = text.map(JSON.string) {
            for quoted in [json.compactWithRawUnicode, json.compact] {
                let form = Bytes(quoted.dropFirst().dropLast())
                if !forms.contains(form) { forms.append(form) }
            }
        }
        return Array(forms.dropFirst())
    }

    private static let percentEncoded: [String] = (0...255).map { PercentEncoding.encode([$0]) }

    private mutating func store(_ bytes: some Sequence<UInt8>) -> Range<Int> {
        let start = storage.count
        storage += bytes
        return start..<storage.count
    }

    private func lines(of whole: Range<Int>) -> [Range<Int>] {
        var lines: [Range<Int>] = []
        var start = whole.lowerBound
        while start < whole.upperBound {
            let end = storage[start..<whole.upperBound].firstIndex(of: .lineFeed) ?? whole.upperBound
            let line = Self.trimming(start..<end, in: storage)
            if line.count >= purpose.shortestValue { lines.append(line) }
            start = end + 1
        }
        return lines
    }

    private static func trimming(_ range: Range<Int>, in bytes: Bytes) -> Range<Int> {
        guard let first = bytes[range].firstIndex(where: { !$0.isASCIISpace }),
            let last = bytes[range].lastIndex(where: { !$0.isASCIISpace })
        else { return range.prefix(0) }
        return first..<last + 1
    }

    /// Pieces overlap, so a stream is already well into the next when one of them ends.
    private mutating func addForm(_ parts: [Range<Int>], of secret: Int) {
        guard !parts.isEmpty else { return }
        let form = Int32(clamping: secretOfForm.count)
        secretOfForm.append(Int32(clamping: secret))
        for part in parts {
            let length = min(part.count, Pattern.longest)
            let last = part.upperBound - length
            for start in stride(from: part.lowerBound, to: last, by: Pattern.longest - Pattern.shortest) {
                patterns.append(
                    Pattern(offset: start, form: form, length: Int16(length), isStart: start == part.lowerBound))
            }
            patterns.append(Pattern(offset: last, form: form, length: Int16(length), isStart: last == part.lowerBound))
        }
    }
}
