import VaultCore
import VaultText

/// AWS's `credentials` and `config`, and `rclone.conf`. Each section with keys becomes a set of its name.
enum Profiles {
    /// `config` writes `[profile NAME]` for what `credentials` calls `[NAME]`.
    static func profileName(of section: String) -> String {
        let words = section.utf8.split(maxSplits: 1, whereSeparator: \.isBlank).map(\.asText)
        guard words.count == 2, words[0].lowercased() == "profile" else { return section }
        let profile = words[1].trimmed
        return profile.count > 2 && profile.hasPrefix("\"") && profile.hasSuffix("\"")
            ? String(profile.dropFirst().dropLast()) : profile
    }

    static func readAWS(_ sections: [INISection], into batch: inout Batch) throws {
        batch.begin(sections.first?.source ?? batch.onlySource)
        var endpoints: [String: Bytes] = [:]
        for section in sections { endpoints[section.name] = section["s3.endpoint_url"] }
        for section in sections {
            batch.warnings.source = section.source
            var settings = section.settings
            // As in AWS's own tools, the endpoint given for S3 goes before the one for all services.
            let ofServices = section["services"].flatMap { endpoints["services \($0.asText)"] }
            if let endpoint = ofServices ?? section["s3.endpoint_url"] ?? section["s3api.endpoint_url"] {
                try checked(line: section.line, Limit.nameBytes.check(endpoint.count))
                settings.removeAll { $0.name.hasSuffix(".endpoint_url") && $0.value == endpoint }
                if section["endpoint"] == nil { settings.append(Field("endpoint", endpoint)) }
            }
            try add(settings, of: section, into: &batch)
        }
        try batch.requireSome("profile with an access key")
    }

    static func readRclone(_ text: Bytes, into batch: inout Batch) throws {
        var file = INIFile()
        try file.read(text, warnings: &batch.warnings)
        for section in file.sections {
            try batch.check(section["type"] ?? [], of: section.name, line: section.line)
            guard section["type"]?.prefix(while: { !$0.isBlank }).asText.lowercased() == "s3" else {
                batch.warnings.add(.skipped, line: section.line, "skipped '\(section.name.asLabel)', which is not S3")
                continue
            }
            // These two are not stored, since the entry's kind implies them.
            let isR2 = section["endpoint"].flatMap { R2Endpoint(url: $0.asText) } != nil
            let implied = isR2 ? ["type", "provider"] : ["type"]
            try add(section.settings.filter { !implied.contains($0.name) }, of: section, into: &batch)
            warnOfUnusedSettings(in: section, warnings: &batch.warnings)
        }
        try batch.requireSome("S3 remote with an access key")
    }

    private static func warnOfUnusedSettings(in section: INISection, warnings: inout Warnings) {
        let unused = section.settings.filter { setting in
            SetFields.name(for: setting.name) == nil && !RcloneSetting.isPassedOn(setting.name)
                && !["type", "provider", "description"].contains(setting.name) && setting.value.meansYes
        }
        guard !unused.isEmpty, section["access_key_id"] != nil else { return }
        let names = unused.map(\.name.asLabel).joined(separator: ", ")
        warnings.add(
            .odd, line: section.line, "'\(section.name.asLabel)' keeps \(names), which rclone will not be given")
    }

    private static func add(_ settings: [Field], of section: INISection, into batch: inout Batch) throws {
        for setting in settings { try batch.check(setting.value, of: section.name, line: section.line) }
        var content = try SetFields.content(of: settings, line: section.line, batch: &batch)
        guard content["accessKeyId"] != nil || content["secretAccessKey"] != nil else {
            return batch.warnings.add(
                .skipped, line: section.line, "skipped '\(section.name.asLabel)', which has no key")
        }
        content.kind = SetFields.kind(of: content)
        try SetFields.requireKeys(in: content, item: "'\(section.name.asLabel)'", line: section.line)
        try batch.add(content, suggesting: section.name, line: section.line)
    }
}
