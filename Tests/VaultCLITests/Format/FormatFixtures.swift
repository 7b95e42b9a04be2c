import Foundation
import TestSupport

/// A row of `Tests/Fixtures/vectors/index.json`, which `Tests/Reader/make_vectors.py` writes.
struct FormatVector: Decodable, CustomStringConvertible {
    let file: String
    let status: Int32
    /// Words that the message of `vault verify` has.
    let message: String
    private let key: String?
    private let passphrase: String?

    static func all() throws -> [FormatVector] { try decodeFixture("vectors/index.json") }

    var description: String { file }
    var path: String { Project.fixture("vectors/" + file) }
    var variables: [String: String?] { ["VAULT_KEY": key, "VAULT_PASSPHRASE": passphrase] }
}

/// A row of `Tests/Fixtures/frozen/index.json`. Those files are never written again.
struct FrozenVault: Decodable, CustomStringConvertible {
    typealias Credential = [String: String]

    let name: String
    private let protectPassphrase: String
    /// By member.
    let opens: [String: Credential]
    let refuses: [String: Credential]

    static func all() throws -> [FrozenVault] { try decodeFixture("frozen/index.json") }

    var description: String { name }
    var path: String { Project.fixture("frozen/\(name).vault") }
    var contentFixture: String { "frozen/\(name).json" }

    /// A new machine that holds a copy of the file, `credential`, and the vault's id.
    func machine(with credential: Credential?) throws -> Sandbox {
        let sandbox = try Sandbox()
        let content: ReaderOutput = try decodeFixture(contentFixture)
        try sandbox.write("secrets.vault", sandbox.read(path))
        sandbox.variables["VAULT_KEY"] = nil
        sandbox.variables["VAULT_ID"] = content.id
        sandbox.variables["VAULT_PROTECT_PASSPHRASE"] = protectPassphrase
        sandbox.variables.merge(credential ?? [:]) { _, given in given }
        return sandbox
    }
}

/// What `read_vault.py` prints, which is also how a frozen vault's content is kept.
struct ReaderOutput: Decodable {
    struct Member: Decodable, Equatable {
        let name: String
        let role: String
    }

    struct Entry: Decodable {
        let name: String
        let status: String
        let current: [Version]
        let earlier: [Version]
    }

    struct Version: Decodable {
        let version: Int
        /// Nil in a tombstone, as is all below.
        let kind: String?
        let fields: [String: FieldBytes]?
        let literal: [String]?
        let position: Int?
        let note: String?
        let owner: String?
        let tags: [String]?
        let expires: Double?
    }

    let id: String
    let pin: String
    let revision: Int
    let members: [Member]
    let pages: Int
    let entries: [Entry]
}

/// A value in JSON: text, or `{"base64": …}`.
struct FieldBytes: Decodable, Equatable {
    let bytes: [UInt8]

    init(from decoder: any Decoder) throws {
        let container = try decoder.singleValueContainer()
        if let text = try? container.decode(String.self) {
            bytes = Array(text.utf8)
        } else {
            bytes = try container.decode([String: Data].self).values.flatMap { $0 }
        }
    }
}

func decodeFixture<Value: Decodable>(_ name: String) throws -> Value {
    try JSONDecoder().decode(Value.self, from: Data(contentsOf: URL(filePath: Project.fixture(name))))
}
