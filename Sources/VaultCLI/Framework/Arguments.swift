import VaultText

/// One command's arguments, checked against its row of the table. They are bytes, since values need not be text.
struct Arguments {
    private(set) var operands: [Bytes] = []
    /// How many operands stood before `--`, if it was given.
    private(set) var separator: Int?
    private var given: [(name: String, value: Bytes)] = []
    private let command: String

    init(_ words: [Bytes], for command: any Command.Type) throws(Failure) {
        self.command = command.name
        var rest = words[...]
        var options: [Option] = []
        while let word = rest.popFirst() {
            guard separator == nil, word.count > 1, word[0] == UInt8(ascii: "-") else {
                operands.append(word)
                continue
            }
            if options.isEmpty { options = command.options + Option.global }
            if word == Bytes("--".utf8) {
                separator = operands.count
            } else if word[1] == UInt8(ascii: "-") {
                try takeLong(word.dropFirst(2), among: options, rest: &rest)
            } else {
                try takeShort(word.dropFirst(), among: options, rest: &rest)
            }
        }
        if !has(.help) { try checkCount(against: command.operands) }
    }

    private mutating func takeLong(
        _ word: ArraySlice<UInt8>, among options: [Option], rest: inout ArraySlice<Bytes>
    ) throws(Failure) {
        let equals = word.firstIndex(of: UInt8(ascii: "="))
        let name = String(decoding: word[..<(equals ?? word.endIndex)], as: UTF8.self)
        guard let option = options.first(where: { $0.name == name }) else {
            throw unknownOption(name, shown: Self.looksLikeOption(name) ? "--" + name : nil, among: options)
        }
        guard option.value != nil || equals == nil else { throw usage("--\(option.name) takes no value") }
        try add(option, attached: equals.map { Bytes(word[($0 + 1)...]) }, rest: &rest)
    }

    private mutating func takeShort(
        _ word: ArraySlice<UInt8>, among options: [Option], rest: inout ArraySlice<Bytes>
    ) throws(Failure) {
        var letters = word
        while let letter = letters.popFirst() {
            guard let option = options.first(where: { $0.short?.asciiValue == letter }) else {
                let isShown = word.count <= 3 && word.allSatisfy(\.isASCIILetter)
                let shown = isShown ? "-\(Unicode.Scalar(letter))" : nil
                throw unknownOption(String(decoding: word, as: UTF8.self), shown: shown, among: options)
            }
            let attached =
                option.value == nil || letters.isEmpty
                ? nil : Bytes(letters.dropFirst(letters.first == .equalsSign ? 1 : 0))
            try add(option, attached: attached, rest: &rest)
            if option.value != nil { return }
        }
    }

    private mutating func add(_ option: Option, attached: Bytes?, rest: inout ArraySlice<Bytes>) throws(Failure) {
        guard let placeholder = option.value else { return given.append((option.name, [])) }
        guard option.repeats || !has(option) else { throw usage("--\(option.name) was given twice") }
        guard let value = attached ?? rest.popFirst() else { throw usage("--\(option.name) needs \(placeholder)") }
        given.append((option.name, value))
    }

    private func checkCount(against synopsis: String) throws(Failure) {
        let words = synopsis.utf8.split(separator: .space).filter { !$0.elementsEqual("--".utf8) }
        let required = words.filter { $0.first != UInt8(ascii: "[") }
        guard operands.count >= required.count else {
            throw usage("\(String(decoding: required[operands.count].prefix { $0 < 0x80 }, as: UTF8.self)) is missing")
        }
        // A byte outside ASCII can only be part of the `…` that marks a repeated operand.
        guard operands.count <= words.count || synopsis.utf8.contains(where: { $0 >= 0x80 }) else {
            throw usage("too many arguments")
        }
    }

    /// A value that starts with dashes may be a secret, so only a few short words in lower case are repeated.
    private static func looksLikeOption(_ name: String) -> Bool {
        let words = name.utf8.split(separator: UInt8(ascii: "-"), omittingEmptySubsequences: false)
        return words.count <= 3 && words.allSatisfy { (1...12).contains($0.count) && $0.allSatisfy(\.isASCIILowercase) }
    }

    private func unknownOption(_ name: String, shown: String?, among options: [Option]) -> Failure {
        let message = "unknown option" + (shown.map { " " + $0 } ?? "")
        guard let nearest = Suggestion.nearest(to: name, among: options.map(\.name)) else {
            return .usage(
                message,
                hint: "See `vault help \(command)`. Put `--` before an argument that starts with a dash.")
        }
        return .usage(message, hint: "Did you mean --\(nearest)?")
    }

    /// A usage error that points to this command's help.
    func usage(_ message: String) -> Failure { .usage(message, hint: "See `vault help \(command)`.") }

    func has(_ option: Option) -> Bool { given.contains { $0.name == option.name } }

    /// Every value given for the option, in order.
    func values(_ option: Option) -> [Bytes] { given.filter { $0.name == option.name }.map { $0.value } }
}
