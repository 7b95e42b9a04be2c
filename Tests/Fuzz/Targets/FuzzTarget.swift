import VaultSystem
import VaultText

#if canImport(FoundationEssentials)
    import FoundationEssentials
#else
    import Foundation
#endif

/// Parsers that take the same sort of input, with the rules that must hold whatever it is.
struct FuzzTarget: Sendable, CustomStringConvertible {
    static let all: [FuzzTarget] = [
        .file, .manifest, .page, .grants, .section, .keys, .keyFiles, .json, .plist, .csv, .settings, .records, .yaml,
        .pass, .templates,
        .arguments,
        .remote, .broker, .helpers, .project, .adoption, .dotenv,
    ]

    let name: String
    let seeds: @Sendable () throws -> [Bytes]
    /// Returns whether the input was accepted. Refusing it is fine; a throw or a trap is a fault.
    let run: @Sendable (Bytes) throws -> Bool

    var description: String { name }

    /// Inputs that once showed a fault.
    func findings() throws -> [Bytes] {
        let folder = "fuzz/" + name
        guard Path.exists(Fixtures.folder + folder) else { return [] }
        return try FileManager.default.contentsOfDirectory(atPath: Fixtures.folder + folder).sorted()
            .map { try Fixtures.read(folder + "/" + $0) }
    }
}

enum Fixtures {
    static let folder = Path.folder(of: #filePath) + "/../../Fixtures/"

    static func read(_ name: String) throws -> Bytes { try File.reading(folder + name).readAll(limit: 1 << 20) }
}

struct BrokenRule: Error, CustomStringConvertible {
    let description: String
}

func require(_ holds: Bool, _ rule: String) throws {
    guard holds else { throw BrokenRule(description: "broken rule: " + rule) }
}

/// Nil where the input is refused. The message is built too, since that also handles the input.
@discardableResult
func attempt<Value>(_ body: () throws -> Value) throws -> Value? {
    do {
        return try body()
    } catch let broken as BrokenRule {
        throw broken
    } catch {
        try require(!"\(error)".utf8.contains(10), "an error is one line")
        return nil
    }
}

extension Bytes {
    init(text: String) { self.init(text.utf8) }

    var lossyText: String { String(decoding: self, as: UTF8.self) }

    func parts(between separator: UInt8) -> [Bytes] {
        split(separator: separator, omittingEmptySubsequences: false).map(Bytes.init)
    }
}
