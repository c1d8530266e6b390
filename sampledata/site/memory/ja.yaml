# Translation memory, en to ja. Written by a language model, not by a translator.
label: model-written
segments:
  Summer sale: サマーセール
  Our lowest prices of the season, online and in store.: オンラインでも店舗でも、今シーズン最安値でご提供します。
  Save <g id="1">30%</g> on all summer clothing until Sunday.: 日曜日まで、夏物ウェアが全品<g id="1">30%オフ</g>。
  Linen shirts, light dresses and sandals are all included. The discount comes off at checkout.: リネンシャツも、軽やかなワンピースも、サンダルも対象です。割引はお会計時に適用されます。
  Delivery is free on orders over €50.: 50ユーロを超えるご注文は送料無料です。
  '<g id="1">Find your nearest store</g>': '<g id="1">お近くの店舗を探す</g>'
  New arrivals: 新着アイテム
  Fresh colours for the last warm evenings.: 夏の終わりの夕暮れに似合う、新しいカラー。
  'Meet the <g id="1">Harbour</g> collection: soft cotton, made to be worn for years.': やわらかなコットンで長く愛用できる、<g id="1">Harbour</g>コレクションが登場。
  Striped cotton jumper: ボーダー柄のコットンセーター
  Canvas jacket with deep pockets: 深いポケット付きのキャンバスジャケット
  Back to school: 新学期の準備
  Bags and bottles that last the whole school year.: 学年の終わりまでしっかり使えるバッグとボトル。
  Item: 商品
  Price: 価格
  Backpack: リュック
  €39.90 each: 各39.90ユーロ
  Water bottle: ウォーターボトル
  €12.50 each: 各12.50ユーロ
  Every backpack comes with a 5-year guarantee.: すべてのリュックに5年保証が付いています。
  Free returns: 返品無料
  Changed your mind? Send it back at no cost.: 気が変わっても大丈夫。無料で返品できます。
  You have 60 days to return anything you buy from Wrenmoor. Sale items must be unworn and still have their labels.: Wrenmoorでお買い上げの商品は、30日以内ならすべて返品できます。セール品は未着用でタグが付いているものに限ります。
  Join the Wrenmoor Club: Wrenmoorクラブに入会しよう
  It is free to join, and the rewards start today.: 入会は無料。特典は今日からご利用いただけます。
  '<g id="1">10% off</g> your first order': 初回のご注文が<g id="1">1割引</g>
  Early access to every sale: すべてのセールに先行ご招待
  '<g id="1">Become a member</g> in under a minute.': '<g id="1">会員登録</g>は1分もかかりません。'
  Ready for rain: 雨の日も快適に
  Light jackets that keep the weather out.: 雨風をしっかり防ぐ軽量ジャケット。
  The StormShell jacket weighs just 280 grams and folds into its own pocket.: StormShellジャケットはわずか280グラム。たたんでポケットに収納できます。
  Now <g id="1">€89</g> instead of €129.: 通常129ユーロのところ、今なら<g id="1">89ユーロ</g>。
  Repair &amp; rewear: 直して、また着る
  Good clothes deserve a second life.: 良い服には、第二の人生を。
  Bring us a broken zip or a torn seam, and we will mend it for free.: 壊れたファスナーやほつれた縫い目は、お持ちいただければ無料で修理します。
  Trade in an old jacket and get a €15 gift card.: 古いジャケットの下取りで、15ユーロ分のギフトカードを差し上げます。
  One more weekend outdoors: 週末はもう一度アウトドアへ
  Everything you need for a night under the stars.: 星空の下で過ごす夜に必要なものがすべてそろいます。
  Get 25% off tents and sleeping bags.: テントと寝袋が25％オフ。
  The complete family set costs €1,299.50, delivery included.: ファミリーセットは送料込みで1,299.50ユーロです。
  Not sure what to pack? Read our <g id="1">camping guide</g>.: 持ち物に迷ったら、<g id="1">キャンプガイド</g>をご覧ください。
  Late-night shopping: ナイトショッピング
  An evening of music, drinks and special offers.: 音楽とドリンク、特別なオファーを楽しむ夕べ。
  Our stores stay open until 9 pm on 28 August.: 8月28日は、全店舗で午後9時まで営業します。
  The first 100 visitors receive a gift card.: 先着100名様にギフトカードをプレゼントします。
  A first look at autumn: ひと足先に、秋の装い
  Warm layers for cooler mornings.: 肌寒い朝にうれしい、あたたかな重ね着。
  Members save <g id="1">20%</g> on all knitwear this week.: 今週は会員限定で、ニット全品が<g id="1">20%オフ</g>。
  Boots made for the hills: 山歩きのためのブーツ
  Waterproof leather, comfortable from the first step.: 防水レザーで、履いた瞬間から快適。
  Our walking boots start at €119.: ウォーキングブーツは119ユーロから。
