import VaultCore
import VaultCrypto
import VaultEngine
import VaultText

extension Arguments {
    static func text(_ bytes: Bytes, as subject: String) throws(Failure) -> String {
        guard let text = String(ifUTF8: bytes) else {
            throw Failure(.badInput, "\(subject) is not UTF-8", hint: "Only values may hold other bytes.")
        }
        return text
    }

    /// An operand as text, or nil if there are not that many.
    func text(_ index: Int) throws(Failure) -> String? {
        index < operands.count ? try Self.text(operands[index], as: "argument \(index + 1)") : nil
    }

    /// Every operand as text.
    func texts() throws(Failure) -> [String] {
        try operands.indices.map { index throws(Failure) in try text(index) ?? "" }
    }

    func name(_ index: Int = 0) throws -> EntryName { try EntryName(text(index) ?? "") }

    func selectors() throws -> [EntrySelector] { try texts().map { try EntrySelector($0) } }

    func text(_ option: Option) throws(Failure) -> String? { try texts(option).last }

    func texts(_ option: Option) throws(Failure) -> [String] {
        try values(option).map { value throws(Failure) in try Self.text(value, as: "--" + option.name) }
    }

    func number(_ option: Option, in range: ClosedRange<Int> = 1...Int.max) throws(Failure) -> Int? {
        guard let text = try text(option) else { return nil }
        guard let number = Int(text), range.contains(number) else {
            let limit = range.upperBound == .max ? "" : " to \(range.upperBound)"
            throw usage("--\(option.name) takes a whole number from \(range.lowerBound)\(limit)")
        }
        return number
    }

    /// In seconds.
    func duration(_ option: Option) throws(Failure) -> Int? {
        guard let text = try text(option) else { return nil }
        guard let seconds = Self.seconds(in: text) else {
            throw usage("--\(option.name) takes a duration such as 90s, 15m, 12h or 30d")
        }
        return seconds
    }

    /// Reads `15m` or `1h30m`.
    static func seconds(in text: String) -> Int? {
        var total = 0
        var rest = text.utf8[...]
        repeat {
            let digits = rest.prefix(while: \.isASCIIDigit)
            rest = rest.dropFirst(digits.count)
            guard digits.count <= 10, total < 1 << 50, let count = Int(String(decoding: digits, as: UTF8.self)),
                let unit = rest.popFirst(), let index = Bytes("smhd".utf8).firstIndex(of: unit)
            else { return nil }
            total += count * [1, 60, 3600, 86400][index]
        } while !rest.isEmpty
        return total
    }

    func choice<Value>(_ option: Option, among choices: [(name: String, value: Value)]) throws(Failure) -> Value? {
        guard let text = try text(option) else { return nil }
        return try choose(text, as: "--" + option.name, among: choices)
    }

    func choose<Value>(_ text: String, as subject: String, among choices: [(name: String, value: Value)])
        throws(Failure) -> Value
    {
        if let choice = choices.first(where: { $0.name == text }) { return choice.value }
        let names = choices.map { $0.name }
        var failure = usage("\(subject) takes \(names.joined(separator: ", "))")
        if let nearest = Suggestion.nearest(to: text, among: names) { failure.hint = "Did you mean \(nearest)?" }
        throw failure
    }

    /// Fails if more than one of the options is given.
    func requireAtMostOne(of options: [Option]) throws(Failure) {
        let names = options.filter(has).map { "--" + $0.name }
        guard names.count <= 1 else { throw usage("\(names.joined(separator: " and ")) cannot be used together") }
    }

    var scope: Scope { has(.local) ? .local : .shared }

    /// For commands that read: without `--local` or `--shared`, a local entry hides the shared one.
    var readingScope: Scope? { has(.local) ? .local : has(.shared) ? .shared : nil }

    func kdfCost() throws(Failure) -> KDFCost? {
        try choice(.kdf, among: [("interactive", .interactive), ("moderate", .moderate), ("sensitive", .sensitive)])
    }
}
