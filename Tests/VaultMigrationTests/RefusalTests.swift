import Testing
import VaultCore
import VaultText

@testable import VaultMigration

struct RefusalTests {
    private static let blob = String(repeating: "QUJD", count: 16)

    @Test(arguments: [
        ("A=\"encrypted:B\(blob)\"", Encryptor.dotenvx), ("DOTENV_VAULT_CI=\"\(blob)\"", .dotenvVault),
        ("[a]\naws_access_key_id = ENC[AES256_GCM,data:x]\n", .sops), ("[a]\ntype = ENC[AES256_GCM,data:x]\n", .sops),
        (#"{"_public_key": "a", "b": "EJ[1:\#(blob)]"}"#, .ejson), ("$ANSIBLE_VAULT;1.1;AES256\n3031\n", .ansible),
        ("age-encryption.org/v1\n-> X25519 a\n\0", .age), ("-----BEGIN AGE ENCRYPTED FILE-----\nYQ==\n", .age),
        ("-----BEGIN PGP MESSAGE-----\n\nYQ==\n", .gpg), ("\0GITCRYPT\0a", .gitCrypt),
        ("U2FsdGVkX1\(blob)==", .openssl),
        (#"{"encrypted": true, "items": [{"name": "2.a|b|c"}]}"#, .bitwarden),
        (#"{"encrypted": true, "encKeyValidation_DO_NOT_EDIT": "2.a", "data": "2.b"}"#, .bitwarden),
        (#"{"header": {"slots": [{}]}, "db": "a"}"#, .unknown), (#"{"iv": "a", "salt": "b", "ct": "c"}"#, .unknown),
        (#"{"apiVersion": "bitnami.com/v1alpha1", "kind": "SealedSecret"}"#, .sealedSecrets),
        (#"{"Parameter": {"Name": "a", "Type": "SecureString", "Value": "AQICAH\#(blob)"}}"#, .kms),
        (#"{"config": {"app:a": {"secure": "v1:a:b"}}}"#, .pulumi),
        ("\(blob)QQ==--\(blob.prefix(16))--\(blob.prefix(22))==", .rails), ("eyJpdiI6\(blob)", .laravel),
        (#"{"nextId": 2, "logins": [{"encryptedPassword": "a"}]}"#, .firefox),
        (#"[{"name": "2.\#(blob.prefix(22))==|a|b", "password": "c"}]"#, .bitwarden),
        ("key,value\nA,encrypted:B\(blob)", .dotenvx), ("b~>buttercup/a\(blob)", .unknown),
        (#"{"id": "db", "password": {"encrypted_data": "a", "iv": "b"}}"#, .unknown),
        (#"{"secrets": {"db": {"iv": "a", "payload": "\#(blob)"}}}"#, .unknown),
        (#"{"salt": "a", "content": "\#(blob)"}"#, .unknown), (#"{"api_key": {"secure": "\#(blob)"}}"#, .unknown),
        (#"{"keyParams": {}, "items": [{"content": "004:a"}]}"#, .unknown),
    ])
    func ciphertextIsRefused(text: String, tool: Encryptor) {
        #expect(failure { try Import(text) }?.cause == .encrypted(by: tool))
    }

    @Test func theSampleAndBinaryCiphertextAreRefused() {
        #expect(failure { try Import(sample: "still-encrypted.env") } == ImportError(.encrypted(by: .dotenvx), line: 2))
        #expect(failure { try Import([0x85, 1, 0x0c, 3]) }?.cause == .encrypted(by: .gpg))
        #expect(failure { try Import([0x03, 0xd9, 0xa2, 0x9a, 0x67]) }?.cause == .encrypted(by: .keePass))
    }

    @Test func aShapeAloneCanBeOverruled() throws {
        let text = #"{"iv": "a", "ct": "b"}"#
        #expect(try Import(text.data, format: .flatJSON).values == ["iv": "a", "ct": "b"])
        #expect(try Import(#"{"cookie": {"secure": true}, "hash": {"salt": "a", "value": "b"}}"#).warnings.isEmpty)
    }

    @Test(arguments: [
        ("A=op://Work/db/password", "elsewhere"), (#"{"a": "{{ .Values.password }}"}"#, "elsewhere"),
        (#"{"a": "${DB_PASS}"}"#, "elsewhere"), ("name,password\na,********", "mask"),
        ("[a]\ntype = s3\naccess_key_id = XXX\nsecret_access_key = XXX", "mask"),
        ("name,password\na,1.23457E+11", "spreadsheet"), ("name;password\na;#NAME?", "spreadsheet"),
    ])
    func whatStandsInForASecretGetsAWarning(text: String, cause: String) throws {
        #expect(try Import(text).warns("line ", cause))
    }

    @Test func whatAProgramMayDecryptItselfGetsAWarning() throws {
        #expect(try Import("A='ENC(\(Self.blob))'").warns("line 1", "Jasypt"))
        #expect(try Import("name,password\na,AQICAH\(Self.blob)").warns("line 2", "KMS"))
        #expect(try Import(#"{"encrypted": true, "password": "encrypted:Bob"}"#).warnings.isEmpty)
    }

    @Test(arguments: [
        ("PK\u{3}\u{4}\0\0", ForeignFormat.zip), ("<?xml version=\"1.0\"?>\n<KeePassFile/>", .xml),
        ("{}\n***5642bee8-a5ff-11dc-8314-0800200c9a66***\n", .onePasswordInterchange),
        ("-----BEGIN PRIVATE KEY-----\nYQ==\n", .keyFile), ("otpauth://totp/a?secret=GE\n", .otpAddresses),
    ])
    func aRefusalSaysWhatTheFileSeemsToBe(text: String, format: ForeignFormat) {
        #expect(failure { try Import(text) }?.cause == .foreign(format))
    }
}
