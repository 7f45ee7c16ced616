<?xml version="1.0" encoding="UTF-8"?>
<component type="desktop-application">
  <id>org.hamwise.Hamwise</id>
  <name>Hamwise</name>
  <summary>Move spam to Junk, and see why</summary>
  <metadata_license>MIT</metadata_license>
  <project_license>MIT</project_license>
  <description>
    <p>
      Hamwise is a spam filter that belongs to one person. It watches your IMAP mailboxes, learns from your
      mail and your corrections on your own computer, and moves new spam to Junk.
    </p>
    <ul>
      <li>Highlights the words that made a message spam</li>
      <li>Learns when you move mail to or from Junk in any mail program</li>
      <li>Never deletes mail, and lets you undo its moves</li>
    </ul>
  </description>
  <launchable type="desktop-id">hamwise.desktop</launchable>
  <provides>
    <binary>hamwise</binary>
  </provides>
  <content_rating type="oars-1.1"/>
</component>
