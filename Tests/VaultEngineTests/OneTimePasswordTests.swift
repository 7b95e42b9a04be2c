import Testing
import VaultCrypto
import VaultEngine
import VaultSystem
import VaultText

struct OneTimePasswordTests {
    /// RFC 6238, appendix B. Each key is the digits 1 to 0, repeated to the size of the hash.
    @Test(arguments: [
        ("SHA1", 2, "", "94287082 07081804 14050471 89005924 69279037 65353130"),
        ("SHA256", 3, "GEZA%3D%3D%3D%3D", "46119246 68084774 67062674 91819424 90698825 77737706"),
        ("SHA512", 6, "GEZDGNA=", "90693936 25091201 99943326 93441116 38618901 47863826"),
    ])
    func matchesTheRFC(algorithm: String, tens: Int, rest: String, codes: String) throws {
        let secret = String(repeating: "GEZDGNBVGY3TQOJQ", count: tens) + rest
        let generator = try OneTimePassword(
            Bytes("otpauth://totp/a%20b:c?secret=\(secret)&algorithm=\(algorithm)&digits=8\n".utf8))
        let times: [UInt64] = [59, 1_111_111_109, 1_111_111_111, 1_234_567_890, 2_000_000_000, 20_000_000_000]
        #expect(times.map(generator.code).joined(separator: " ") == codes)
    }

    /// The code is from Python's `hmac`, written in Steam's alphabet.
    @Test(arguments: [
        "otpauth://totp/Steam:ann?secret=MFRGGZDFMZTWQ2LK&issuer=Steam&encoder=steam", "steam://MFRGGZDFMZTWQ2LK",
        "otpauth://steam/ann?secret=MFRGGZDFMZTWQ2LK&digits=5", "otpauth://totp/a?secret=MFRGGZDFMZTWQ2LK&issuer=Steam",
    ])
    func givesSteamsCode(uri: String) throws { #expect(try OneTimePassword(Bytes(uri.utf8)).code(at: 59) == "YXMXJ") }

    @Test(arguments: ["sunny meadow walk", "hunter22", "passwordpassword", "CorrectHorse2345", "blue fish tree moon"])
    func aPasswordIsNotTakenForASeed(text: String) {
        #expect(throws: OneTimePassword.Fault.notASeed) { try OneTimePassword(Bytes(text.utf8), mayBePassword: true) }
    }

    @Test func takesThePeriod() throws {
        let generator = try OneTimePassword(
            Bytes("otpauth://totp/?period=60&secret=GEZDGNBVGY3TQOJQGEZDGNBVGY3TQOJQ".utf8))
        #expect(generator.code(at: 119) == "287082" && generator.secondsLeft(at: 60) == 60)
    }

    @Test func refusesWhatItCannotFollow() {
        let cases: [(String, OneTimePassword.Fault)] = [
            ("", .noSecret), ("GE1", .notBase32), ("otpauth://hotp/x?secret=GE", .notTimeBased),
            ("otpauth://totp/x", .noSecret),
            ("otpauth://totp/?algorithm=MD5", .algorithm), ("otpauth://totp/?digits=99", .digits),
            ("otpauth://totp/?digits=5", .digits), ("otpauth://totp/?encoder=yandex", .encoder),
            ("otpauth://totp/?period=0", .period), ("otpauth://totp/?secret=%", .notBase32),
        ]
        for (text, fault) in cases { #expect(throws: fault) { try OneTimePassword(Bytes(text.utf8)) } }
    }

    /// The sizes cross every edge of the padding and of the key's block. The digest is from Python's `hmac`.
    @Test func hmacSHA1AgreesWithAnotherImplementation() {
        let all = (0..<130).flatMap {
            Hash.hmacSHA1(Bytes(repeating: 1, count: $0), key: Bytes(repeating: 2, count: $0))
        }
        #expect(Hex.encode(Hash.sha256(all)) == "5ab7ca4fdef33e9db0887b982873bea4d40f24e43924bc0587928b2b30c91835")
    }
}
