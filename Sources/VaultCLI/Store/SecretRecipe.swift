import VaultCore
import VaultCrypto
import VaultText

/// What kind of random secret to make.
struct SecretRecipe {
    static var length: Option { Option("length", value: "N", "Characters to generate (default: 32)") }
    static var hex: Option { Option("hex", "Generate hex digits") }
    static var base64: Option { Option("base64", "Generate base64") }
    static var noSymbols: Option { Option("no-symbols", "Generate only letters and digits") }
    static var options: [Option] { [length, hex, base64, noSymbols] }

    private let count: Int
    private let alphabet: Bytes

    init(_ arguments: Arguments) throws(Failure) {
        try arguments.requireAtMostOne(of: [Self.hex, Self.base64, Self.noSymbols])
        count = try arguments.number(Self.length) ?? 32
        guard count <= Limit.valueBytes.maximum else { throw VaultError.pastLimit(.valueBytes).failure }
        // Only what needs no escape in a URL or a shell.
        let symbols = arguments.has(Self.base64) ? "+/" : arguments.has(Self.noSymbols) ? "" : "-._~"
        let letters = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789"
        alphabet = Bytes((arguments.has(Self.hex) ? "0123456789abcdef" : letters + symbols).utf8)
    }

    func generate() -> Bytes {
        // Bytes past the last whole multiple of the alphabet would favour its start.
        let usable = 256 - 256 % alphabet.count
        var secret = Bytes()
        while secret.count < count {
            for byte in Random.bytes(count - secret.count) where Int(byte) < usable {
                let character = alphabet[Int(byte) % alphabet.count]
                // At the start, `-` would make an option and `~` a home folder.
                if character.isASCIIAlphanumeric || !secret.isEmpty { secret.append(character) }
            }
        }
        return secret
    }
}
