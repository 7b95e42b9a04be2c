import VaultText

extension Content {
    /// Whether what was said of `setting`, that it is no secret, can be taken to hold for this content too. Doubt says no.
    package func looksLike(setting: Content, named name: EntryName) -> Bool {
        let words = name.lastPart.lowercased().utf8
        let isNamedAsSecret = ["pass", "pwd", "secret", "token", "key", "salt"].contains {
            words.firstRange(of: $0.utf8) != nil
        }
        let isNamedAsPIN = words.split { !$0.isASCIILetter }.contains { $0.elementsEqual("pin".utf8) }
        return fields.allSatisfy { field in
            let earlier = setting[field.name]
            if field.isPublic || field.isBookkeeping || field.value.isEmpty || field.value == earlier { return true }
            guard let earlier, !isNamedAsPIN, field.value.count <= SettingLook.longest else { return false }
            let look = SettingLook(field.value)
            let isSuspect = isNamedAsSecret || (field.name != "value" && field.isNamedAsSecret)
            return isSuspect
                ? look.isSwitchOrNumber && SettingLook(earlier).isSwitchOrNumber : look.follows(SettingLook(earlier))
        }
    }
}

/// The shape of a value: its runs of letters and digits, and the marks between them.
private struct SettingLook {
    static let longest = 4096

    private let value: Bytes
    private let runs: [ArraySlice<UInt8>]
    private let marks: Set<UInt8>

    init(_ value: Bytes) {
        self.value = Bytes(value.prefix(Self.longest))
        runs = self.value.split { !$0.isASCIIAlphanumeric }
        marks = Set(self.value.filter { !$0.isASCIIAlphanumeric })
    }

    var isSwitchOrNumber: Bool {
        let text = String(decoding: value, as: UTF8.self).lowercased()
        return Self.isNumber(value[...]) || ["true", "false", "yes", "no", "on", "off"].contains(text)
    }

    /// Whether this is of the sort of `earlier`, with nothing new in it that could be a password or a token.
    func follows(_ earlier: SettingLook) -> Bool {
        let password = URLText.password(in: value)
        guard password == nil || password == URLText.password(in: earlier.value),
            marks.subtracting(earlier.marks).isSubset(of: ".-_/,*".utf8),
            runs.count <= earlier.runs.count * 2 + 1 || runs.allSatisfy(Self.isNumber)
        else { return false }
        // A short mix of letters and digits is usual inside a host name. Alone, it could as well be a password.
        let takesMixes = runs.count > 1 || earlier.runs.contains { !Self.isWord($0) && !Self.isNumber($0) }
        return runs.filter { !earlier.runs.contains($0) }.allSatisfy { run in
            let isPlainMix = takesMixes && run.count < 8 && !run.contains(where: \.isASCIIUppercase)
            return (Self.isWord(run) || Self.isNumber(run) || isPlainMix) && !Self.namesSecret(run)
        }
    }

    private static func isNumber(_ run: ArraySlice<UInt8>) -> Bool { run.count <= 5 && run.allSatisfy(\.isASCIIDigit) }

    private static func isWord(_ run: ArraySlice<UInt8>) -> Bool {
        run.count < 14 && run.allSatisfy(\.isASCIILetter)
            && (run.dropFirst().allSatisfy(\.isASCIILowercase) || run.allSatisfy(\.isASCIIUppercase))
    }

    /// As in `?sslmode=require&password=…`.
    private static func namesSecret(_ run: ArraySlice<UInt8>) -> Bool {
        Field(String(decoding: run, as: UTF8.self), []).isNamedAsSecret
            || run.map(\.asciiLowercased).elementsEqual("pwd".utf8)
    }
}
