import CSodium

/// Hex digits, through libsodium's constant-time code.
package enum Hex {
    package static func encode(_ bytes: [UInt8]) -> String {
        String(unsafeUninitializedCapacity: bytes.count * 2 + 1) { buffer in
            let text = UnsafeMutableRawPointer(UnsafeMutableRawBufferPointer(buffer).start)
            sodium_bin2hex(text.assumingMemoryBound(to: CChar.self), buffer.count, bytes, bytes.count)
            return bytes.count * 2
        }
    }

    package static func encode(_ secret: SecretBytes) -> SecretBytes {
        let terminated = SecretBytes(count: secret.count * 2 + 1) { buffer in
            let text = UnsafeMutableRawPointer(buffer.start).assumingMemoryBound(to: CChar.self)
            secret.lend { _ = sodium_bin2hex(text, buffer.count, $0.start, $0.count) }
        }
        return terminated.slice(0..<secret.count * 2)
    }

    /// Takes either case, and nothing but digits.
    package static func decode(_ text: [UInt8]) -> [UInt8]? {
        var bytes = [UInt8](repeating: 0, count: text.count / 2)
        let isValid = bytes.withUnsafeMutableBytes { output in text.withUnsafeBytes { decode($0, into: output) } }
        return isValid ? bytes : nil
    }

    package static func decodeSecret(_ text: UnsafeRawBufferPointer) -> SecretBytes? {
        var isValid = false
        let secret = SecretBytes(count: text.count / 2) { isValid = decode(text, into: $0) }
        return isValid ? secret : nil
    }

    private static func decode(_ text: UnsafeRawBufferPointer, into output: UnsafeMutableRawBufferPointer) -> Bool {
        let digits = UnsafeRawPointer(text.start).assumingMemoryBound(to: CChar.self)
        return sodium_hex2bin(output.start, output.count, digits, text.count, nil, nil, nil) == 0
    }
}

package enum Base64 {
    package enum Variant: Sendable {
        case standard, standardUnpadded, url, urlUnpadded

        fileprivate var code: Int32 {
            switch self {
            case .standard: sodium_base64_VARIANT_ORIGINAL
            case .standardUnpadded: sodium_base64_VARIANT_ORIGINAL_NO_PADDING
            case .url: sodium_base64_VARIANT_URLSAFE
            case .urlUnpadded: sodium_base64_VARIANT_URLSAFE_NO_PADDING
            }
        }
    }

    package static func encode(_ bytes: [UInt8], _ variant: Variant = .standard) -> String {
        let size = sodium_base64_encoded_len(bytes.count, variant.code)
        return String(unsafeUninitializedCapacity: size) { buffer in
            let text = UnsafeMutableRawPointer(UnsafeMutableRawBufferPointer(buffer).start)
            sodium_bin2base64(text.assumingMemoryBound(to: CChar.self), size, bytes, bytes.count, variant.code)
            return size - 1
        }
    }

    /// White space is skipped.
    package static func decode(_ text: [UInt8], _ variant: Variant = .standard) -> [UInt8]? {
        var bytes = [UInt8](repeating: 0, count: text.count / 4 * 3 + 3)
        let count = bytes.withUnsafeMutableBytes { output in text.withUnsafeBytes { decode($0, variant, into: output) }
        }
        guard let count else { return nil }
        bytes.removeLast(bytes.count - count)
        return bytes
    }

    package static func decodeSecret(_ text: UnsafeRawBufferPointer) -> SecretBytes? {
        var count: Int?
        let buffer = SecretBytes(count: text.count / 4 * 3 + 3) { count = decode(text, .standard, into: $0) }
        return count.map { buffer.slice(0..<$0) }
    }

    /// Returns how many bytes it wrote.
    private static func decode(
        _ text: UnsafeRawBufferPointer, _ variant: Variant, into output: UnsafeMutableRawBufferPointer
    ) -> Int? {
        // libsodium would skip a NUL too, and reads bytes past ASCII as `/` where `char` is signed.
        guard text.allSatisfy({ $0 != 0 && $0 < 0x80 }) else { return nil }
        let digits = UnsafeRawPointer(text.start).assumingMemoryBound(to: CChar.self)
        var count = 0
        let status = sodium_base642bin(
            output.start, output.count, digits, text.count, " \t\r\n", &count, nil, variant.code)
        return status == 0 ? count : nil
    }
}
