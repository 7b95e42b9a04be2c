import Foundation
import TestSupport
import VaultCore
import VaultText

@testable import VaultMigration

extension String {
    var data: Bytes { Bytes(utf8) }
}

/// The error that `body` throws, or nil.
func failure<Value>(_ body: () throws -> Value) -> ImportError? {
    do { _ = try body() } catch { return error as? ImportError }
    return nil
}

extension SeededGenerator {
    /// Text made of the characters that parsers get wrong.
    mutating func awkwardText() -> String {
        let pieces = [
            "a", "Z", "7", " ", "\t", "\n", "\"", "'", "\\", "#", "$", "`", "=", ",", ";", "/", "*", "{", "]", "-", "+",
            "@", "é", "鍵", "🔑", "\\n",
        ]
        return (0..<number(0..<9)).map { _ in pick(pieces) }.joined()
    }

    /// With a few bytes changed, dropped or repeated.
    mutating func mutated(_ original: Bytes) -> Bytes {
        var copy = original
        for _ in 0..<number(1..<4) where !copy.isEmpty {
            let index = number(copy.indices)
            switch number(0..<6) {
            case 0: copy.remove(at: index)
            case 1: copy.insert(contentsOf: copy[index...].prefix(number(1..<20)), at: index)
            case 2: copy.removeLast(copy.count - index)
            case 3: copy[index] = pick(Bytes("\"'\\\n,=[]{}<>&\0".utf8))
            default: copy[index] = bytes(1)[0]
            }
        }
        return copy
    }
}

func sample(_ name: String) throws -> Bytes {
    let tests = URL(filePath: #filePath).deletingLastPathComponent().deletingLastPathComponent()
    return Bytes(try Data(contentsOf: tests.appending(path: "Fixtures/import/\(name)")))
}

extension Import {
    init(_ text: String) throws { try self.init(text.data) }
    init(sample name: String) throws { try self.init(sample(name)) }

    init(_ text: String, columns: KeyValuePairs<ColumnRole, String>) throws {
        var options = Options()
        options.columns = columns.map { ColumnChoice($0, header: $1) }
        var importer = Importer(options)
        try importer.read(text.data, from: nil)
        self = try importer.finish()
    }

    init(files: KeyValuePairs<String, String>) throws {
        var importer = Importer(Options())
        for (name, text) in files { try importer.read(text.data, from: name) }
        self = try importer.finish()
    }

    /// The main value of each entry.
    var values: [String: String] {
        Dictionary(uniqueKeysWithValues: entries.map { ($0.name.text, $0.content.text("value") ?? "") })
    }

    func warns(_ words: String...) -> Bool { warnings.contains { warning in words.allSatisfy(warning.contains) } }

    var names: [String] { entries.map(\.name.text) }

    func content(_ name: String) -> Content? { entries.first { $0.name.text == name }?.content }

    func fields(_ name: String) -> [String: String] {
        Dictionary(uniqueKeysWithValues: content(name)?.fields.map { ($0.name, $0.value.asText) } ?? [])
    }
}
