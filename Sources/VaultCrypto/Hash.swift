import CSodium

package enum Hash {
    /// BLAKE2b-256.
    package static func blake2b(_ bytes: UnsafeRawBufferPointer) -> Bytes32 {
        requireSodium()
        return Bytes32 { crypto_generichash($0, Bytes32.size, bytes.start, UInt64(bytes.count), nil, 0) }
    }

    package static func blake2b(_ bytes: [UInt8]) -> Bytes32 { bytes.withUnsafeBytes { blake2b($0) } }

    package static func blake2b(_ bytes: [UInt8], key: SecretBytes) -> Bytes32 {
        key.lend { key in
            Bytes32 { crypto_generichash($0, Bytes32.size, bytes, UInt64(bytes.count), key.start, key.count) }
        }
    }

    /// The hash of all the chunks that `next` gives before nil, one chunk in memory at a time.
    package static func blake2b(chunks next: () throws -> [UInt8]?) rethrows -> Bytes32 {
        requireSodium()
        // libsodium wants its state on a 64-byte boundary.
        let memory = UnsafeMutableRawPointer.allocate(byteCount: crypto_generichash_statebytes(), alignment: 64)
        defer { memory.deallocate() }
        let state = OpaquePointer(memory)
        crypto_generichash_init(state, nil, 0, Bytes32.size)
        while let chunk = try next() { crypto_generichash_update(state, chunk, UInt64(chunk.count)) }
        return Bytes32 { crypto_generichash_final(state, $0, Bytes32.size) }
    }

    package static func sha256(_ bytes: [UInt8]) -> [UInt8] {
        requireSodium()
        return [UInt8](count: 32) { crypto_hash_sha256($0, bytes, UInt64(bytes.count)) }
    }

    package static func hmacSHA256(_ message: [UInt8], key: [UInt8]) -> [UInt8] {
        requireSodium()
        var state = crypto_auth_hmacsha256_state()
        crypto_auth_hmacsha256_init(&state, key, key.count)
        crypto_auth_hmacsha256_update(&state, message, UInt64(message.count))
        return [UInt8](count: 32) { crypto_auth_hmacsha256_final(&state, $0) }
    }

    package static func hmacSHA512(_ message: [UInt8], key: [UInt8]) -> [UInt8] {
        requireSodium()
        var state = crypto_auth_hmacsha512_state()
        crypto_auth_hmacsha512_init(&state, key, key.count)
        crypto_auth_hmacsha512_update(&state, message, UInt64(message.count))
        return [UInt8](count: 64) { crypto_auth_hmacsha512_final(&state, $0) }
    }
}
