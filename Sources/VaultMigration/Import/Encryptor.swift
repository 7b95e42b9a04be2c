import VaultText

/// A tool whose ciphertext could be taken for the secret, and the signs that it leaves.
package enum Encryptor: String, Sendable {
    case sops, rclone, dotenvx, ejson, age, gpg, openssl, eyaml
    case dotenvVault = "dotenv-vault"
    case gitCrypt = "git-crypt"
    case ansible = "Ansible"
    case bitwarden = "Bitwarden"
    case keePass = "KeePass"
    case pulumi = "Pulumi"
    case sealedSecrets = "Sealed Secrets"
    case kms = "AWS KMS"
    case jasypt = "Jasypt"
    case spring = "Spring Cloud Config"
    case transit = "HashiCorp Vault"
    case rails = "Rails"
    case laravel = "Laravel"
    case firefox = "Firefox"
    case fernet = "Fernet"
    case jenkins = "Jenkins"
    case unknown = "the program that wrote it"

    private static let fileStarts: [(start: Bytes, tool: Encryptor)] =
        [([0x03, 0xd9, 0xa2, 0x9a], .keePass)]
        + [
            ("\0GITCRYPT", Encryptor.gitCrypt), ("Salted__", .openssl), ("U2FsdGVkX1", .openssl),
            ("age-encryption.org/", .age), ("-----BEGIN AGE ENCRYPTED FILE", .age), ("-----BEGIN PGP MESSAGE", .gpg),
            ("$ANSIBLE_VAULT;", .ansible), ("RCLONE_ENCRYPT_V0:", .rclone), ("eyJpdiI6", .laravel),
            ("b~>buttercup/", .unknown), ("-------------------- Dashlane", .unknown),
        ].map { (Bytes($0.0.utf8), $0.1) }

    /// Each prefix comes with the shortest length of real ciphertext, so that a password with the same start is left
    /// alone.
    private static let valueStarts: [(start: String, shortest: Int, tool: Encryptor)] = [
        ("ENC[AES256_GCM,", 0, .sops), ("encrypted:B", 40, .dotenvx), ("EJ[1:", 40, .ejson),
        ("ENC[PKCS7,", 0, .eyaml), ("ENC[GPG,", 0, .eyaml), ("$ANSIBLE_VAULT;", 0, .ansible),
        ("-----BEGIN AGE ENCRYPTED FILE", 0, .age), ("YWdlLWVuY3J5cHRpb24ub3Jn", 0, .age),
        ("-----BEGIN PGP MESSAGE", 0, .gpg), ("U2FsdGVkX1", 40, .openssl), ("AQICAH", 40, .kms), ("AQECAH", 40, .kms),
        ("AYADe", 200, .kms), ("AgV4", 200, .kms), ("ENC(", 24, .jasypt), ("{cipher}", 24, .spring),
        ("vault:v1:", 40, .transit), ("encrypted:A", 40, .dotenvx), ("eyJpdiI6", 80, .laravel),
        ("gAAAAA", 100, .fernet),
        ("{AQAAAB", 40, .jenkins),
    ]

    /// Whether the tool's values never reach a program as they stand. A program may decrypt the others itself, and
    /// then the ciphertext is what it must be given.
    package var hidesValuesFromPrograms: Bool {
        [.sops, .dotenvx, .ejson, .eyaml, .ansible, .bitwarden].contains(self)
    }

    /// For a file that is ciphertext from its start, or from below its comments.
    init?(ofFile bytes: Bytes) {
        var cursor = Cursor(Bytes(bytes.prefix(1024)))
        cursor.skipSpace()
        while cursor.sees("#") {
            cursor.takeLine()
            cursor.skipSpace()
        }
        if let row = Self.fileStarts.first(where: { cursor.text[cursor.offset...].starts(with: $0.start) }) {
            self = row.tool
        } else if let first = bytes.first, [0x84, 0x85, 0x8c, 0xc1].contains(first) {
            // OpenPGP's session-key packets. No UTF-8 text starts with one of these.
            self = .gpg
        } else if Self.isRailsCredentials(bytes[...].withoutOuterSpace) {
            self = .rails
        } else {
            return nil
        }
    }

    package init?(ofValue value: Bytes) {
        let row = Self.valueStarts.first { value.count >= $0.shortest && value.starts(with: $0.start.utf8) }
        guard let tool = row?.tool ?? (Self.isBitwardenText(value) ? .bitwarden : nil) else { return nil }
        self = tool
    }

    init?(ofVariable variable: DotEnv.Assignment) {
        if variable.name == "sops_mac" {
            self = .sops
        } else if variable.name.hasPrefix("DOTENV_VAULT_"), variable.value.count >= 40 {
            self = .dotenvVault
        } else {
            return nil
        }
    }

    init?(ofDocument root: JSONObject) {
        let holdsItems = root.has(anyOf: "items", "vaults", "passwords", "data")
        if root["sops"]?["mac"] != nil {
            self = .sops
        } else if root.has(anyOf: "encKeyValidation_DO_NOT_EDIT") || (root.says("encrypted") && root["items"] != nil) {
            self = .bitwarden
        } else if root.text("kind") == "SealedSecret" {
            self = .sealedSecrets
        } else if root["config"]?.children.contains(where: { $0.value["secure"]?.shape == .string }) == true {
            self = .pulumi
        } else if root["logins"] != nil, root["nextId"] != nil {
            self = .firefox
        } else if (root.says("encrypted") && holdsItems) || root.says("IsEncrypted") || Self.isEnvelope(root)
            || root["header"]?["slots"]?.shape == .array
            || root["crypto"].map(JSONObject.init).map(Self.isEnvelope) == true
        {
            self = .unknown
        } else {
            return nil
        }
    }

    /// Ciphertext beside what is needed to decrypt it, as most apps write their backups, or alone under `secure`, as
    /// CI services have it.
    static func isEnvelope(_ object: JSONObject) -> Bool {
        if object["servicesEncrypted"] != nil { return true }
        if object.members.count == 1 { return isEncoded(object["secure"]) }
        if object["keyParams"] != nil, object["items"] != nil { return true }
        guard object.has(anyOf: "iv", "nonce", "salt", "kdf", "kdfParams", "encryptionParams", "keyParams") else {
            return false
        }
        return object.has(anyOf: "ciphertext", "cipherText", "encryptedData", "encrypted_data", "ct")
            || (object["data"]?.shape == .string && object["salt"] == nil)
            || ["data", "content", "payload", "value", "encrypted"].contains { isEncoded(object[$0]) }
    }

    private static func isEncoded(_ value: JSONValue?) -> Bool {
        guard let text = value?.bytes else { return false }
        return text.count >= 16 && text.allSatisfy { $0.isBase64Part || $0 == .lineFeed }
    }

    /// `DATA--IV--TAG`, each in base64, with 12 bytes of IV and 16 of tag.
    private static func isRailsCredentials(_ text: ArraySlice<UInt8>) -> Bool {
        let ending = text.suffix(44).split(separator: UInt8(ascii: "-"), omittingEmptySubsequences: false)
        return ending.map(\.count) == [0, 0, 16, 0, 24] && text.dropLast(44).allSatisfy(\.isBase64Part)
    }

    /// `2.IV|DATA|MAC`, each in base64, with 16 bytes of IV.
    private static func isBitwardenText(_ value: Bytes) -> Bool {
        value.starts(with: "2.".utf8) && value.dropFirst(24).starts(with: "==|".utf8)
    }
}
