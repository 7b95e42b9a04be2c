import VaultCore
import VaultText

/// AWS's `credentials` and `config`, and `rclone.conf`. Each section with keys becomes a set of its name.
enum Profiles {
    static func readAWS(_ text: Bytes, into batch: inout Batch) throws {
        let sections = try INISection.all(in: text, warnings: &batch.warnings) { name in
            let words = name.utf8.split(maxSplits: 1, whereSeparator: \.isBlank).map(\.asText)
            guard words.count == 2, words[0].lowercased() == "profile" else { return name }
            let profile = words[1].trimmed
            return profile.count > 2 && profile.hasPrefix("\"") && profile.hasSuffix("\"")
                ? String(profile.dropFirst().dropLast()) : profile
        }
        var endpoints: [String: Bytes] = [:]
        for section in sections { endpoints[section.name] = section["s3.endpoint_url"] }
        for section in sections {
            var settings = section.settings
            // As in AWS's own tools, the endpoint given for S3 goes before the one for all services.
            if let services = section["services"], let endpoint = endpoints["services \(services.asText)"] {
                try checked(line: section.line, Limit.nameBytes.check(endpoint.count))
                settings.append(Field("endpoint", endpoint))
            }
            try add(settings, of: section, into: &batch)
        }
        try batch.requireSome("profile with an access key")
    }

    static func readRclone(_ text: Bytes, into batch: inout Batch) throws {
        for section in try INISection.all(in: text, warnings: &batch.warnings, renamed: { $0 }) {
            guard section["type"]?.prefix(while: { !$0.isBlank }).asText.lowercased() == "s3" else {
                batch.warnings.add(.skipped, line: section.line, "skipped '\(section.name.asLabel)', which is not S3")
                continue
            }
            // The entry's kind says both of these.
            let isR2 = section["endpoint"].flatMap { R2Endpoint(url: $0.asText) } != nil
            let implied = isR2 ? ["type", "provider"] : ["type"]
            try add(section.settings.filter { !implied.contains($0.name) }, of: section, into: &batch)
        }
        try batch.requireSome("S3 remote with an access key")
    }

    private static func add(_ settings: [Field], of section: INISection, into batch: inout Batch) throws {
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
