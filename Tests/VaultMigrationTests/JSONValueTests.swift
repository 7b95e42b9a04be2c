import Foundation
import TestSupport
import Testing
import VaultCore
import VaultText

@testable import VaultMigration

struct JSONValueTests {
    @Test func readsEveryShape() throws {
        let value = try JSONValue.strict(#"{"a": "x\u00e9\ud83d\udd11\/\n", "b": [1.50, true, null], "c": -7}"#.data)
        #expect(value["a"]?.string == "xé🔑/\n")
        #expect(value["b"]?.children.map(\.value.shape) == [.number, .bool, .null])
        #expect(value["b"]?.compactText == "[1.50,true,null]".data)
        #expect(value["c"]?.integer == -7)
        #expect(value["d"] == nil)
    }

    @Test(arguments: ["[1,]", #"{"a":1,}"#, "// c\n1", "[1 /* ] */]"])
    func onlyTheLenientFormTakesCommentsAndTrailingCommas(text: String) throws {
        #expect(failure { try JSONValue.strict(text.data) } != nil)
        _ = try JSONValue.strict(JSONValue.lenient(text.data).compactText)
    }

    @Test(arguments: [
        "", "[,]", "[1,,]", "01", "1.", "-", "1e", "tru", "{a:1}", "[1] 2", #""\x""#, #""\ud800""#, #""\ud800\u0041""#,
        #""\u12""#, "\"a\nb\"", "/* open", #"{"a" 1}"#,
    ])
    func refusesBrokenText(text: String) {
        #expect(failure { try JSONValue.lenient(text.data) }?.line == 1)
    }

    @Test func equalKeysAreRefusedWithTheirLine() {
        let error = failure { try JSONValue.strict("{\"a\": 1,\n\"\\u0061\": 2}".data) }
        #expect(error == ImportError(.repeated("a key"), line: 2))
    }

    @Test func nestingIsLimited() throws {
        _ = try JSONValue.strict((String(repeating: "[", count: 64) + String(repeating: "]", count: 64)).data)
        let error = failure { try JSONValue.strict(String(repeating: "[", count: 100_000).data) }
        #expect(error?.cause == .refused(.pastLimit(.nesting)))
    }

    @Test func whatIsWrittenIsReadBack() throws {
        var random = SeededGenerator(seed: 1)
        for _ in 0..<300 {
            let document = Self.document(&random, depth: 3)
            let value = try JSONValue.strict(document.pretty)
            #expect(value.compactText == document.compact)
            #expect(Self.rebuilt(value).compact == document.compact)
        }
    }

    @Test(arguments: [
        "\u{1b}", "\u{7f}", "\u{85}", "\u{9b}", "\u{61c}", "\u{200f}", "\u{2028}", "\u{202e}", "\u{2066}",
    ])
    func whatCouldDriveATerminalIsEscapedEverywhere(character: String) throws {
        let text = "é\\" + character + "🔑"
        let literal = JSON.string(text).compactWithRawUnicode.asText
        let document = JSON.object([(text, .array([.string(text), .literal(literal)]))])
        for output in [document.compact, document.pretty] {
            #expect(output.firstRange(of: character.data) == nil)
            #expect(output.asText.contains("é"))
            #expect(try JSONDecoder().decode([String: [String]].self, from: Data(output)) == [text: [text, text]])
        }
    }

    @Test func damagedTextThatIsAcceptedIsAlsoJSONToFoundation() throws {
        var random = SeededGenerator(seed: 2)
        var accepted = 0
        for _ in 0..<2000 {
            let original = JSON.array([Self.document(&random, depth: 2)]).compact
            let text = random.mutated(original)
            guard (try? JSONValue.strict(text)) != nil else { continue }
            _ = try JSONSerialization.jsonObject(with: Data(text), options: .fragmentsAllowed)
            accepted += 1
        }
        #expect(accepted > 20)
    }

    private static func document(_ random: inout SeededGenerator, depth: Int) -> JSON {
        let count = random.number(0..<4)
        switch random.number(0..<(depth == 0 ? 2 : 5)) {
        case 0: return .string(random.awkwardText())
        case 1: return .literal(random.pick(["0", "-1.10", "2E+5", "true", "false", "null"]))
        case 2: return .array((0..<count).map { _ in document(&random, depth: depth - 1) })
        default:
            return .object((0..<count).map { ("\($0)" + random.awkwardText(), document(&random, depth: depth - 1)) })
        }
    }

    private static func rebuilt(_ value: JSONValue) -> JSON {
        switch value.shape {
        case .object: .object(value.children.map { ($0.key, rebuilt($0.value)) })
        case .array: .array(value.children.map { rebuilt($0.value) })
        default: value.string.map(JSON.string) ?? .literal(value.compactText.asText)
        }
    }
}
