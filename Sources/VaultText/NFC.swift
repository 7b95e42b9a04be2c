/// Unicode normalisation. Foundation has it only with ICU, which the binary does not link.
package enum NFC {
    /// The composed form. Nil for ASCII, which has no other, and for bytes that are not UTF-8.
    package static func normalize(_ bytes: UnsafeRawBufferPointer) -> Bytes? {
        guard bytes.contains(where: { !$0.isASCII }), let text = String(validating: bytes, as: UTF8.self) else {
            return nil
        }
        var composed: Bytes = []
        composed.reserveCapacity(bytes.count * 3)
        // The standard library's only door to its normaliser. A test pins it.
        text._withNFCCodeUnits { composed.append($0) }
        return composed
    }

    package static func normalize(_ text: String) -> String {
        var text = text
        let composed = text.withUTF8 { normalize(UnsafeRawBufferPointer($0)) }
        return composed.map { String(decoding: $0, as: UTF8.self) } ?? text
    }
}
