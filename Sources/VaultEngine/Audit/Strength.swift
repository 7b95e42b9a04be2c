import VaultText

/// A rough estimate of how hard a secret is to guess. It catches the short, the patterned and the notorious. Passing it
/// proves nothing.
enum Strength {
    /// In tenths of a bit, as are all costs here.
    private static let enough = 480
    private static let wordCost = 80
    private static let longest = 256

    private static let words: [Bytes] = """
        administrator password passphrase changeme letmein welcome iloveyou trustno sunshine princess football \
        baseball superman starwars whatever postgres database default example secret monkey dragon master hunter \
        shadow summer winter spring autumn passwd admin login guest hello token minio mysql test root user pass
        """.utf8.split(separator: 32).map { Bytes($0) }
    private static let runs: [Bytes] = ["qwertyuiop", "asdfghjkl", "zxcvbnm", "1234567890"].map { Bytes($0.utf8) }

    static func isWeak(_ value: Bytes) -> Bool {
        guard value.count <= longest else { return false }
        let isMixed =
            value.contains(where: \.isASCIILowercase) && value.contains { $0.isASCIILetter && !$0.isASCIILowercase }
        let text = value.map { $0.isASCIILetter ? $0 | 0x20 : $0 }
        let spelled = text.map(letter(disguisedAs:))
        var cost = 0
        var index = 0
        while index < text.count, cost < enough {
            if let word = words.first(where: { $0[0] == spelled[index] && spelled[index...].starts(with: $0) }) {
                cost = cost + wordCost
                index = index + word.count
                continue
            }
            cost += self.cost(of: index, in: text, isMixed: isMixed)
            index += 1
        }
        return cost < enough
    }

    private static func cost(of index: Int, in text: Bytes, isMixed: Bool) -> Int {
        if index >= 3, text[..<index].firstRange(of: text[index - 2...index]) != nil { return 0 }
        if index >= 2, follows(text[index - 2], text[index - 1]), follows(text[index - 1], text[index]) { return 5 }
        return text[index].isASCIIDigit ? 33 : text[index].isASCIILetter ? (isMixed ? 57 : 47) : 50
    }

    /// The same, or a neighbour in the alphabet or on the keyboard.
    private static func follows(_ first: UInt8, _ second: UInt8) -> Bool {
        abs(Int(first) - Int(second)) <= 1
            || runs.contains { run in zip(run, run.dropFirst()).contains { $0 == first && $1 == second } }
    }

    private static func letter(disguisedAs byte: UInt8) -> UInt8 {
        switch Unicode.Scalar(byte) {
        case "@", "4": UInt8(ascii: "a")
        case "3": UInt8(ascii: "e")
        case "1": UInt8(ascii: "i")
        case "0": UInt8(ascii: "o")
        case "$", "5": UInt8(ascii: "s")
        default: byte
        }
    }
}
