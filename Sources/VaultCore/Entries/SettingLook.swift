import VaultText

extension Content {
    /// Whether what was said of `setting`, that it is no secret, can be taken to hold for this content too. Doubt says no.
    package func looksLike(setting: Content, named name: EntryName) -> Bool {
        let isNamedAsPIN = name.words.contains("pin")
        return fields.allSatisfy { field in
            let earlier = setting[field.name]
            if field.isPublic || field.isBookkeeping || field.value.isEmpty || field.value == earlier { return true }
            guard let earlier, !isNamedAsPIN, field.value.count <= SettingLook.longest else { return false }
            let look = SettingLook(field.value)
            let isSuspect = name.suggestsSecret || (field.name != "value" && field.isNamedAsSecret)
            return isSuspect
                ? look.isSwitchOrNumber && SettingLook(earlier).isSwitchOrNumber : look.follows(SettingLook(earlier))
        }
    }
}

extension Field {
    /// Whether the value of an entry without the tag is plainly a setting: a schedule, or an address or a path with nothing
    /// random in it. `byName` also counts mere words and numbers under a variable's name that suggests no secret.
    package func looksLikeSetting(in entry: EntryName, byName: Bool = false) -> Bool {
        guard name == "value", value.count <= SettingLook.longest, case let look = SettingLook(value) else {
            return false
        }
        if look.isSchedule { return true }
        guard look.isPlain, !entry.suggestsSecret, !entry.words.contains(where: Self.nearSecrets.contains) else {
            return false
        }
        let variable = entry.lastPart.utf8
        let isVariable = variable.contains(UInt8(ascii: "_")) && !variable.contains(where: \.isASCIILowercase)
        return look.isPlace || (byName && isVariable)
    }

    private static var nearSecrets: [String] {
        ["pin", "pw", "psk", "code", "auth", "login", "webhook", "dsn", "seed", "signature"]
    }
}

extension EntryName {
    fileprivate var words: [String] {
        lastPart.lowercased().utf8.split { !$0.isASCIILetter }.map { String(decoding: $0, as: UTF8.self) }
    }

    fileprivate var suggestsSecret: Bool {
        let name = lastPart.lowercased().utf8
        return ["pass", "pwd", "secret", "token", "key", "salt", "credential"].contains {
            name.firstRange(of: $0.utf8) != nil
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

    /// A line of a crontab.
    var isSchedule: Bool {
        (5...7).contains(value.split(separator: .space).count) && marks.contains(UInt8(ascii: "*"))
            && marks.isSubset(of: " */,-?#".utf8) && runs.allSatisfy { $0.count <= 4 }
    }

    /// A URL, a path, a host or a mail address.
    var isPlace: Bool {
        value.first == .slash || value.firstRange(of: "://".utf8) != nil
            || (marks.contains(UInt8(ascii: ".")) && !marks.contains(.space))
    }

    /// With no password in it, and nothing that looks random.
    var isPlain: Bool {
        URLText.passwordRange(in: value) == nil && marks.isSubset(of: " .-_/:,@*".utf8)
            && runs.allSatisfy { Self.isPlain($0, takingMixes: runs.count > 1) }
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
        return runs.filter { !earlier.runs.contains($0) }.allSatisfy { Self.isPlain($0, takingMixes: takesMixes) }
    }

    private static func isPlain(_ run: ArraySlice<UInt8>, takingMixes: Bool) -> Bool {
        let isShortMix = takingMixes && run.count < 8 && !run.contains(where: \.isASCIIUppercase)
        return (isWord(run) || isNumber(run) || isShortMix) && !namesSecret(run)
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
