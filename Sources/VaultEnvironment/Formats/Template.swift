import VaultCore
import VaultCrypto
import VaultText

/// Text with `{{ vault://REFERENCE | filter }}` in it. Everything else stays, byte for byte.
package struct Template: Sendable {
    package struct Placeholder: Sendable {
        package let reference: String
        package let line: Int
        fileprivate let filters: [Filter]
        fileprivate let range: Range<Int>
    }

    fileprivate enum Filter: String {
        case json, sh, url, base64

        func apply(to value: Bytes) throws(Unfitness) -> Bytes {
            // Filters in a row multiply the size.
            guard value.count <= Limit.importBytes.maximum / 4 else { throw .tooLarge(limit: "64 MiB") }
            switch self {
            case .json: return JSON.string(try Quoting.text(value)).compact
            case .url: return Bytes(PercentEncoding.encode(value).utf8)
            case .base64: return Bytes(Base64.encode(value).utf8)
            case .sh:
                guard !value.contains(0) else { throw .nul }
                return ShellQuoting.quote(value)
            }
        }
    }

    private let text: Bytes
    package private(set) var placeholders: [Placeholder] = []

    package init(_ text: Bytes) throws(EnvironmentError) {
        self.text = text
        let (open, close) = (UInt8(ascii: "{"), UInt8(ascii: "}"))
        var (position, line) = (0, 1)
        while position + 1 < text.count {
            let start = position
            position += 1
            if text[start] == 10 { line += 1 }
            guard text[start] == open, text[start + 1] == open else { continue }
            let inside = text[(start + 2)...].drop { $0 == 0x20 || $0 == 0x09 }
            guard inside.starts(with: ReferenceURL.scheme.utf8) else { continue }
            let end = inside.indices.dropLast().first { text[$0] == 10 || (text[$0] == close && text[$0 + 1] == close) }
            guard let end, text[end] == close else { throw .unclosedPlaceholder(line: line) }
            let parts = inside[..<end].dropFirst(ReferenceURL.scheme.utf8.count)
                .split(separator: UInt8(ascii: "|"), omittingEmptySubsequences: false)
                .map { String(decoding: $0, as: UTF8.self).trimmed }
            let filters = parts.dropFirst().compactMap(Filter.init)
            guard filters.count == parts.count - 1 else { throw .unknownFilter(line: line) }
            position = end + 2
            placeholders.append(Placeholder(reference: parts[0], line: line, filters: filters, range: start..<position))
        }
    }

    /// Takes one value for each placeholder. A value is never searched for placeholders of its own.
    package func filled(with values: [Bytes]) throws(EnvironmentError) -> Bytes {
        var (output, done) = (Bytes(), 0)
        for (placeholder, var value) in zip(placeholders, values) {
            for filter in placeholder.filters {
                do {
                    value = try filter.apply(to: value)
                } catch {
                    let target = "the \(filter.rawValue) filter on line \(placeholder.line)"
                    throw .unfit(origin: placeholder.reference, target: target, error)
                }
            }
            output += text[done..<placeholder.range.lowerBound]
            output += value
            done = placeholder.range.upperBound
        }
        output += text[done...]
        return output
    }
}
