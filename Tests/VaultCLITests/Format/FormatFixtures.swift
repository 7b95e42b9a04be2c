import Foundation
import TestSupport
import Testing

/// A row of `Tests/Fixtures/vectors/index.json`, which `Tests/Reader/make_vectors.py` writes.
struct FormatVector: Decodable, CustomStringConvertible {
    let file: String
    let status: Int32
    /// Words that the message of `vault verify` has.
    let message: String
    /// Whose key this is, where a file has a row for each of several members.
    let member: String?
    /// The names that this key reads in a file of format 2 that it accepts.
    let reads: [String]?
    private let key: String?
    private let passphrase: String?

    static func all() throws -> [FormatVector] { try decodeFixture("vectors/index.json") }

    static func named(_ name: String, for member: String) throws -> FormatVector {
        try #require(try all().first { $0.file == name + ".vault" && $0.member == member })
    }

    var description: String { member.map { "\(file) for \($0)" } ?? file }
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
    /// The names that each member with grants reads, removed ones included. Nil in format 1.
    let reads: [String: [String]]?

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
        let only: [Grant]?
    }

    struct Grant: Decodable, Equatable {
        let folder: String
        let role: String
    }

    struct Section: Decodable {
        let folder: String
        let readers: [String]
        let closed: Bool
    }

    struct Entry: Decodable, Equatable {
        let name: String
        let status: String
        let current: [Version]
        let earlier: [Version]
    }

    struct Version: Decodable, Equatable {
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
    /// Nil in format 1.
    let sections: [Section]?
    let pages: Int
    let entries: [Entry]

    var liveNames: [String] { entries.filter { $0.status != "removed" }.map(\.name) }
}

/// The command that runs a script of `Tests/Reader`.
func readerScript(_ script: String, _ arguments: String...) -> [String] {
    ["python3", "-B", Project.root + "/Tests/Reader/" + script] + arguments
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
