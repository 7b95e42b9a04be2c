import VaultCore
import VaultCrypto
import VaultText

/// A file's text, out of the property list, hex or base64 that macOS tools put around the legacy JSON.
struct Unwrapped {
    /// Enough for base64 of a property list whose value is hex.
    private static let mostLayers = 3

    private(set) var text: Bytes = []
    /// The innermost layer that was taken off.
    private(set) var wrapper: String?

    init(_ bytes: Bytes) throws(ImportError) {
        var content = bytes
        do {
            try Limit.importBytes.check(bytes.count)
            for _ in 0...Self.mostLayers {
                text = PropertyList.isBinary(content) ? content : try TextDecoding.decode(content)
                guard let layer = try Self.layer(of: text) else { return }
                wrapper = layer.name
                content = layer.content
            }
            throw ImportError(.unknownFormat)
        } catch {
            throw located(error)
        }
    }

    func located(_ thrown: any Error) -> ImportError {
        var error = ImportError(from: thrown)
        error.wrapper = wrapper
        return error
    }

    private static func layer(of text: Bytes) throws -> (name: String, content: Bytes)? {
        if PropertyList.isBinary(text) || PropertyList.isXML(text) {
            return ("property list", try PropertyList.legacyJSON(in: text))
        }
        guard text.allSatisfy({ $0.isASCIIAlphanumeric || $0.isASCIISpace || "+/=-_<>".utf8.contains($0) }) else {
            return nil
        }
        let packed = text.filter { !$0.isASCIISpace }
        let digits = hexDigits(in: packed)
        if let content = Hex.decode(Bytes(digits.prefix(digits.count & ~1))), isPayload(content) {
            guard digits.count.isMultiple(of: 2) else { throw ImportError(.cutShort("its hex digits")) }
            return ("hex", content)
        }
        for variant in [Base64.Variant.standard, .standardUnpadded, .url, .urlUnpadded] {
            if let content = Base64.decode(packed, variant), isPayload(content) { return ("base64", content) }
        }
        // A line such as `eyes=blue` also starts like base64 of JSON, but has its `=` inside.
        if !packed.contains(.equalsSign), Base64.decode(Bytes(packed.prefix(8))).map(isPayload) == true {
            throw ImportError(.cutShort("its base64"))
        }
        return nil
    }

    /// Without the `0x` or `<…>` that macOS tools print around them.
    private static func hexDigits(in packed: Bytes) -> ArraySlice<UInt8> {
        if packed.starts(with: "0x".utf8) { return packed.dropFirst(2) }
        let isBracketed = packed.first == UInt8(ascii: "<") && packed.last == UInt8(ascii: ">")
        return isBracketed ? packed.dropFirst().dropLast() : packed[...]
    }

    private static func isPayload(_ content: Bytes) -> Bool {
        guard let text = try? TextDecoding.decode(content) else { return PropertyList.isBinary(content) }
        return text.count > 1 && (ImportFormat.looksLikeJSON(text) || PropertyList.isXML(text))
    }
}
