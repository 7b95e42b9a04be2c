import VaultCrypto
import VaultText

extension JSON {
    /// Text as a string, and other bytes as `{"base64": …}`.
    package static func bytes(_ bytes: Bytes) -> JSON {
        String(ifUTF8: bytes).map(JSON.string)
            ?? .object([("base64", .string(Base64.encode(bytes)))])
    }
}
