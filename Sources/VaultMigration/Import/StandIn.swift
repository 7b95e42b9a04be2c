import VaultText

/// What a file can hold in the place of a secret.
enum StandIn: String {
    case reference = "refers to a secret that is kept elsewhere"
    case mask = "looks like a mask, not the secret"
    case rewritten = "looks rewritten by a spreadsheet"

    private static let referenceStarts = [
        "op://", "pass://", "keeper://", "vault://", "sm://", "ref+", "<path:", "@Microsoft.KeyVault(",
    ]
    private static let masks: Set<String> = [
        "XXX", "REDACTED", "[REDACTED]", "<redacted>", "<sensitive>", "(sensitive value)", "[secret]", "[MASKED]",
    ]
    private static let formulaErrors: Set<String> = ["#NAME?", "#VALUE!", "#REF!", "#N/A", "#DIV/0!", "#ERROR!"]
    fileprivate static let longestWord = 20

    /// For a value in any format.
    init?(_ value: Bytes) {
        let isTemplate = value.starts(with: "{{".utf8) && value.suffix(2).elementsEqual("}}".utf8)
        if isTemplate || Self.referenceStarts.contains(where: { value.starts(with: $0.utf8) }) {
            self = .reference
        } else if value.starts(with: "****".utf8) || value.starts(with: "••••".utf8) || Self.masks.holds(value) {
            self = .mask
        } else {
            return nil
        }
    }

    /// A spreadsheet rounds a long number to `1.23457E+11`, and takes what starts with `=` or `-` for a formula.
    init?(cell: Bytes) {
        guard Self.formulaErrors.holds(cell) || Self.isRounded(cell) || cell.starts(with: "=\"".utf8) else {
            self.init(cell)
            return
        }
        self = .rewritten
    }

    private static func isRounded(_ cell: Bytes) -> Bool {
        guard cell.count <= longestWord, cell.first?.isASCIIDigit == true, cell.last?.isASCIIDigit == true else {
            return false
        }
        return [".E+", ",E+"].contains(cell.filter { !$0.isASCIIDigit }.asText)
    }
}

extension Set<String> {
    fileprivate func holds(_ value: Bytes) -> Bool { value.count <= StandIn.longestWord && contains(value.asText) }
}
