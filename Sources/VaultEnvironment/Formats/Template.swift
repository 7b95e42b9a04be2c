import VaultCrypto
import VaultText

/// Text with `{{ vault://REFERENCE | filter }}` in it. Everything else stays, byte for byte.
package struct Template: Sendable {
    package struct Placeholder: Sendable {
        package let reference: String
        package let line: Int
        fileprivate var filters: [Filter]
        fileprivate let range: Range<Int>

        func filtered(_ value: Bytes) throws(EnvironmentError) -> Bytes {
            var value = value
            for filter in filters {
                do {
                    value = try filter.apply(to: value)
                } catch {
                    throw .unfit(origin: reference, target: "the \(filter.rawValue) filter on line \(line)", error)
                }
            }
            return value
        }
    }

    fileprivate enum Filter: String {
        case json, sh, url, base64

        func apply(to value: Bytes) throws(Unfitness) -> Bytes {
            // Filters in a row multiply the size.
            guard value.count <= Template.largestOutput / 4 else { throw .tooLarge(limit: "64 MiB") }
            switch self {
            case .json: return JSON.string(try Quoting.text(value)).compact
            case .url: return Bytes(PercentEncoding.encode(value).utf8)
            case .base64: return Bytes(Base64.encode(value).utf8)
            case .sh:
                guard !value.contains(.nul) else { throw .nul }
                return ShellQuoting.quote(value)
            }
        }
    }

    private static let largestOutput = 256 << 20

    private let text: Bytes
    package private(set) var placeholders: [Placeholder] = []

    package init(_ text: Bytes) throws(EnvironmentError) {
        self.text = text
        let open = UInt8(ascii: "{")
        let close = UInt8(ascii: "}")
        var position = 0
        var line = 1
        while position + 1 < text.count {
            let start = position
            position += 1
            if text[start] == .lineFeed { line += 1 }
            guard text[start] == open, text[start + 1] == open else { continue }
            let inside = text[(start + 2)...].drop { $0 == .space || $0 == .tab }
            guard inside.starts(with: ReferenceURL.scheme.utf8) else { continue }
            let end = inside.indices.dropLast().first {
                text[$0] == .lineFeed || (text[$0] == close && text[$0 + 1] == close)
            }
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

    /// The text before, between and after the placeholders.
    var literals: [ArraySlice<UInt8>] {
        let starts = [0] + placeholders.map(\.range.upperBound)
        let ends = placeholders.map(\.range.lowerBound) + [text.count]
        return zip(starts, ends).map { text[$0..<$1] }
    }

    /// For a template that is one URL. A placeholder in its password gets the `url` filter, if it has none and its value
    /// would break the URL.
    func encodingURLPassword(for values: [Bytes]) -> Template {
        guard values.contains(where: URLText.mustEncode(password:)) else { return self }
        var outline = text
        for placeholder in placeholders {
            outline.replaceSubrange(
                placeholder.range, with: repeatElement(UInt8(ascii: "x"), count: placeholder.range.count))
        }
        guard let password = URLText.passwordRange(in: outline) else { return self }
        var result = self
        for (index, placeholder) in placeholders.enumerated()
        where placeholder.filters.isEmpty && password.contains(placeholder.range.lowerBound)
            && URLText.mustEncode(password: values[index])
        {
            result.placeholders[index].filters = [.url]
        }
        return result
    }

    /// Takes one value for each placeholder. A value is never searched for placeholders of its own.
    package func filled(with values: [Bytes]) throws(EnvironmentError) -> Bytes {
        var output = Bytes()
        output.reserveCapacity(try size(filledWith: values))
        var done = 0
        for (placeholder, value) in zip(placeholders, values) {
            output += text[done..<placeholder.range.lowerBound]
            output += try placeholder.filtered(value)
            done = placeholder.range.upperBound
        }
        output += text[done...]
        return output
    }

    /// Measures one value at a time, so that an output past the limit is refused before memory is spent on it.
    private func size(filledWith values: [Bytes]) throws(EnvironmentError) -> Int {
        var size = text.count - placeholders.reduce(0) { $0 + $1.range.count }
        for (placeholder, value) in zip(placeholders, values) {
            size += try placeholder.filtered(value).count
            guard size <= Self.largestOutput else {
                let limit = "a filled template holds at most 256 MiB"
                throw .unfit(origin: placeholder.reference, target: "line \(placeholder.line)", .tooLarge(limit: limit))
            }
        }
        return size
    }
}
